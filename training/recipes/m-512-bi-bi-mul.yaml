# THiFLY, table 1 and section 5. The other task A recipes start from this one.
backbone: cnut1648/biolinkbert-large-mnli-snli
model:
  model_type: mgnet
  max_length: 512
  truncates: true
  sentence_encoder: bilstm
  token_encoder: bilstm
  verdict_labels: 2
  finds_evidence: true
loss: {verdict: 1.0, evidence: 0.01}
thresholds: {verdict: 0.57, evidence: 0.53}
training:
  learning_rate: 2.0e-5
  head_learning_rate: 1.0e-4
  per_device_train_batch_size: 32
  num_train_epochs: 100
  warmup_steps: 0.3
  eval_strategy: epoch
  save_strategy: epoch
  metric_for_best_model: f1
