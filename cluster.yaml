# An autoscaling cluster on AWS: `ray up cluster.yaml`. docs/cluster.md has the steps around it.
cluster_name: aligner
max_workers: 8
upscaling_speed: 8
idle_timeout_minutes: 5
# `ray up` sends your token (`ray get-auth-token --generate`) to every node.
auth_mode: token

provider:
  type: aws
  region: eu-central-1
  # Terminate idle workers. Stopped ones would keep their disks, and their cost.
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

docker:
  container_name: ray
  head_image: rayproject/ray:2.61.0-py311-cpu
  worker_image: rayproject/ray:2.61.0-py311-gpu

head_node_type: head
available_node_types:
  head:
    # The head runs the driver and nothing else.
    resources: {CPU: 0}
    node_config:
      InstanceType: m7i.xlarge
      # Ray's default image is too old for torch's CUDA 13. This one has Docker and a new driver.
      ImageId: &image >-
        resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-24.04/latest/ami-id
      BlockDeviceMappings: &disk
        - DeviceName: /dev/sda1
          Ebs: {VolumeSize: 150}
  gpu:
    min_workers: 0
    max_workers: 8
    # Decoding runs on the processors, so a GPU needs many beside it.
    resources: {CPU: 16, GPU: 1}
    node_config:
      InstanceType: g6.4xlarge
      ImageId: *image
      BlockDeviceMappings: *disk
      # The role that `ray up` creates. Workers need it for a cache on S3.
      IamInstanceProfile: {Name: ray-autoscaler-v1}

# Nodes get the dependencies; each job brings the code.
file_mounts:
  ~/aligner/requirements.txt: ./requirements.txt

# These three replace Ray's defaults, which may install a nightly build.
setup_commands:
  - pip install -r ~/aligner/requirements.txt
head_setup_commands:
  - pip install "boto3>=1.34,<2"
worker_setup_commands: []

# The dashboard and the job server listen on loopback. `ray dashboard cluster.yaml` opens a tunnel.
head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --head --port=6379 --object-manager-port=8076
    --autoscaling-config=~/ray_bootstrap_config.yaml --dashboard-host=127.0.0.1
    --disable-usage-stats
worker_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379 --object-manager-port=8076
    --disable-usage-stats
