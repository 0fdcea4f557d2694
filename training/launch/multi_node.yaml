# Two machines of four GPUs. Run on each, with its own --machine_rank and the first one's --main_process_ip.
# --output_dir must be on a file system that they share.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16
num_machines: 2
num_processes: 8
main_process_port: 29500
rdzv_backend: static
same_network: true
