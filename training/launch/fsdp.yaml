# One machine, the model sharded over its GPUs: for backbones too large for one.
compute_environment: LOCAL_MACHINE
distributed_type: FSDP
mixed_precision: bf16
num_machines: 1
num_processes: 4
fsdp_config:
  fsdp_version: 2
  fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP
  fsdp_reshard_after_forward: true
  fsdp_state_dict_type: FULL_STATE_DICT # Members are saved from whole weights.
  fsdp_cpu_ram_efficient_loading: false # Every process builds the heads and checks the backbone.
  fsdp_activation_checkpointing: true
