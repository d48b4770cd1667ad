# A Ray cluster under KubeRay, and a CronJob that submits the nightly run to it.
# It needs KubeRay 1.6 or later, for authOptions.secretName, and NVIDIA's driver 580 or later.
# Replace the image (built from deploy/Dockerfile) and the three URIs. The two secrets are made in
# docs/cluster.md.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: aligner
spec:
  rayVersion: "2.61.0"
  authOptions:
    mode: token
    secretName: aligner-token
  enableInTreeAutoscaling: true
  autoscalerOptions:
    version: v2
    idleTimeoutSeconds: 300
  headGroupSpec:
    serviceType: ClusterIP
    rayStartParams:
      num-cpus: "0"
      disable-usage-stats: "true"
    template:
      spec:
        containers:
          - name: ray-head
            image: registry.example.org/aligner:0.4.0
            envFrom:
              - secretRef: {name: aligner-storage}
            resources:
              limits: {cpu: "4", memory: 16Gi}
  workerGroupSpecs:
    - groupName: gpu
      replicas: 0
      minReplicas: 0
      maxReplicas: 8
      rayStartParams: {}
      template:
        spec:
          containers:
            - name: ray-worker
              image: registry.example.org/aligner:0.4.0
              envFrom:
                - secretRef: {name: aligner-storage}
              resources:
                limits: {cpu: "14", memory: 48Gi, nvidia.com/gpu: "1"}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: aligner-nightly
spec:
  schedule: "30 2 * * *"
  # The pod waits for the Ray job, so this keeps the runs themselves apart.
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A failed pair or a fall in F1 needs a person, and would only fail again.
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: submit
              image: registry.example.org/aligner:0.4.0
              command:
                - aligner
                - nightly
                - s3://edition/corpus
                - --out=s3://edition/aligned
                - --cache=s3://edition/cache
                - --address=http://aligner-head-svc:8265
              env:
                - name: RAY_AUTH_TOKEN
                  valueFrom:
                    secretKeyRef: {name: aligner-token, key: auth_token}
