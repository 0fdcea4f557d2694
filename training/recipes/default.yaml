# The shipped model. A small MGNet finds the evidence, arithmetic decides what it can, and a large NLI model
# reads the evidence for the rest.
uses_arithmetic: true
names_backbones: true
held_out: 0.15
unseen_trials: [NCT00089661]
members:
  evidence-bilstm:
    backbone: cross-encoder/ms-marco-MiniLM-L6-v2
    revision: 233902d25c440f23af6f7d6e94d2946bac0bee0a
    model:
      model_type: mgnet
      max_length: 256
      verdict_labels: 0
      sentence_encoder: bilstm
      token_encoder: max
      head_size: 128
      uses_line_features: true
      lora_rank: 64
      allows_low_precision: true
    loss: {evidence: 1.0}
    data: {written: true, statements: 0.5, generated: {records: 60}, reworded: 0.1}
    training: &training
      learning_rate: 5.0e-4 # At 1e-3 it finds fewer of the right lines in whole records.
      head_learning_rate: 2.0e-3
      weight_decay: 0.01
      per_device_train_batch_size: 8
      num_train_epochs: 3
      warmup_steps: 0.06
      backbone_dropout: 0.0
      batches_like_lengths: true
      save_steps: 100
      logging_steps: 50
  verdict: &verdict
    backbone: MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli
    revision: b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7
    starts_from_nli_head: true
    model: &reader
      model_type: ctr-classifier
      judges: others
      head_activation: gelu
      max_length: 1024
      verdict_labels: 3
      reads: evidence
      evidence_words: 100
      lora_rank: 16
      frozen_layers: 16
      allows_low_precision: true
    loss: {verdict: 1.0, ranking: 0.5}
    data: {written: true, generated: {extracts: 600, records: 200}, reworded: 0.12, calculated: 0.2}
    training:
      <<: *training
      learning_rate: 3.0e-4
      head_learning_rate: 5.0e-5
      num_train_epochs: 2
      save_steps: 20
      logging_steps: 20
    second_stage: # From short statements to published prose and patients' notes.
      loss: {verdict: 1.0, ranking: 0.5}
      data:
        labelled: 0.45
        statements: 0.55
        write_ups: 0.65
        patients: 0.8
        caveats: 105
        generated: {extracts: 100, records: 100}
        hidden: 0.2
        reworded: 0.12
        calculated: 0.1
      training: {num_train_epochs: 1, per_device_train_batch_size: 16}
  verdict-nli4ct: # NLI4CT takes silence for denial, which the member above must not learn.
    <<: *verdict
    model: {<<: *reader, judges: benchmark}
    second_stage:
      loss: {verdict: 1.0, ranking: 0.5}
      data: {labelled: 0.8, statements: 0.6, generated: {extracts: 200}, reworded: 0.12, calculated: 0.1}
      training: {num_train_epochs: 1, per_device_train_batch_size: 16}
  joint:
    backbone: cross-encoder/nli-deberta-v3-small
    revision: fa2804872c3b4bd748f38c0185cc85775361e735
    starts_from_nli_head: true
    cross_validated: false
    model:
      model_type: ctr-joint
      head_activation: gelu
      max_length: 1024
      relation_count: 3
      reads_premise: false
      lora_rank: 16
      frozen_layers: 2
      allows_low_precision: true
    loss: {verdict: 1.0}
    data:
      written: true
      generated: {extracts: 3000, records: 2000}
      reworded: 0.1
      translator: google/flan-t5-base
      back_translated: 160
    training:
      <<: *training
      learning_rate: 6.0e-4
      head_learning_rate: 2.0e-4
      per_device_train_batch_size: 16
      num_train_epochs: 1
