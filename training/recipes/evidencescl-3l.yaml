# INF-UFRGS, section 4. The other three recipes of that paper start from this one.
backbone: allenai/biomed_roberta_base
model: {model_type: ctr-evidencescl, max_length: 128, line_labels: 3, aggregation: unanimous}
loss: {pair_contrastive: 1.0, line_verdict: 1.0, temperature: 0.1, l1: 0.1}
data: {nli_files: [multinli]} # MedNLI needs credentials. Add it with --nli multinli mli_train_v1.jsonl.
thresholds: {verdict: 0.5, evidence: 0.5}
training:
  learning_rate: 1.0e-6 # Section 5: that of the best model. 5e-6 and 5e-5 also did well.
  weight_decay: 1.0e-4
  per_device_train_batch_size: 8
  gradient_accumulation_steps: 64
  num_train_epochs: 80
  lr_scheduler_type: cosine_with_restarts
  batches_like_lengths: true
  stops_within: 0.01
  eval_strategy: epoch
  logging_strategy: epoch
  save_strategy: epoch
# Section 4.1: a linear classifier on the trained encoder, on NLI4CT alone. The paper gives it no schedule.
second_stage:
  frozen: backbone|cross_attention
  loss: {line_verdict: 1.0}
  data: {nli_files: []}
  training: {learning_rate: 5.0e-5, num_train_epochs: 10, stops_within: 0.0, metric_for_best_model: accuracy}
