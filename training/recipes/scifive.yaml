# THiFLY, sections 4.2 and 5.
backbone: razent/SciFive-large-Pubmed_PMC-MedNLI
model:
  model_type: ctr-generative
  max_length: 1024
  prompt: "nli hypothesis: {statement} premise: {premise}"
  label_words: [contradiction, entailment]
loss: {sequence: 1.0}
thresholds: {verdict: 0.57}
training:
  optim: adafactor
  learning_rate: 3.0e-5
  per_device_train_batch_size: 32
  num_train_epochs: 100
  warmup_steps: 500
  eval_strategy: epoch
  save_strategy: epoch
  metric_for_best_model: f1
