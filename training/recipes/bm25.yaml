# INF-UFRGS, section 4.2: the task's evidence baseline.
model: {model_type: ctr-bm25, threshold: 1.0}
thresholds: {evidence: 0.5}
