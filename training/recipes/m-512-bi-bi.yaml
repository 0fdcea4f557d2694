# THiFLY, table 1 and section 5. The other task B recipes start from this one.
based_on: m-512-bi-bi-mul
model: {verdict_labels: 0, separates_trials: true}
loss: {verdict: 0.0, evidence: 1.0}
training:
  learning_rate: 5.0e-6
  head_learning_rate: null
  per_device_train_batch_size: 1
  num_train_epochs: 50
  warmup_steps: 0.05
