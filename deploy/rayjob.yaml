# One run, now, on the cluster of kubernetes.yaml: kubectl create -f deploy/rayjob.yaml
apiVersion: ray.io/v1
kind: RayJob
metadata:
  generateName: aligner-run-
spec:
  clusterSelector:
    ray.io/cluster: aligner
  # On an existing cluster, activeDeadlineSeconds would mark the job as failed and leave it running.
  entrypoint: >-
    timeout 23h aligner run s3://edition/corpus --out=s3://edition/aligned --cache=s3://edition/cache
