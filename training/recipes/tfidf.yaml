# INF-UFRGS, section 4.2: the task's entailment baseline, at the paper's threshold.
model: {model_type: ctr-tfidf, threshold: 0.99}
thresholds: {verdict: 0.5}
