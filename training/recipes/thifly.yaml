# THiFLY, section 5: 4 x 10 members for task A, 3 x 10 x 2 + 3 for task B, and the joint network.
folds: 10
trains_on_dev: true
thresholds: {verdict: 0.57, evidence: 0.53}
members:
  m-512-bi-bi-mul: {based_on: m-512-bi-bi-mul, votes_on_evidence: false}
  m-512-tf-bi-cl: {based_on: m-512-tf-bi-cl}
  m-1024-tf-bi-mul: {based_on: m-1024-tf-bi-mul, votes_on_evidence: false}
  scifive: {based_on: scifive}
  m-512-tf-bi: {based_on: m-512-tf-bi, training: {keeps_best: 2}}
  m-512-bi-bi: {based_on: m-512-bi-bi, training: {keeps_best: 2}}
  m-512-bi-max: {based_on: m-512-bi-max, training: {keeps_best: 2}}
  m-512-tf-bi-holdout: {based_on: m-512-tf-bi, cross_validated: false}
  m-512-bi-bi-holdout: {based_on: m-512-bi-bi, cross_validated: false}
  m-512-bi-max-holdout: {based_on: m-512-bi-max, cross_validated: false}
  joint: {based_on: joint}
