# THiFLY, section 4.3 and appendix C. Section 5 gives the warm-up as 0.3, the appendix as 0.1.
based_on: cls
model: {model_type: ctr-joint, relation_count: 2}
data:
  translator: Helsinki-NLP/opus-mt-en-zh,Helsinki-NLP/opus-mt-zh-en
training: {head_learning_rate: null, warmup_steps: 0.1, metric_for_best_model: accuracy}
cross_validated: false
