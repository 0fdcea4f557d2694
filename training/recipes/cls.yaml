# THiFLY, section 6.1: the plain [CLS] classifier. The paper gives it no schedule, so it has task A's.
backbone: cnut1648/biolinkbert-large-mnli-snli
model: {model_type: ctr-classifier, max_length: 512}
loss: {verdict: 1.0}
thresholds: {verdict: 0.5}
training:
  learning_rate: 2.0e-5
  head_learning_rate: 1.0e-4
  per_device_train_batch_size: 32
  num_train_epochs: 100
  warmup_steps: 0.3
  eval_strategy: epoch
  save_strategy: epoch
  metric_for_best_model: f1
