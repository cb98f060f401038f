# Links lead somewhere, and prose holds neither figures that drift nor praise that no test can check.
version: 1
extends: [recommended]
rules:
  doc-links: {}
  claims:
    phrases:
      test-counts:
        # The word before the number tells a count from a version, as in "the CUDA 12 tests".
        pattern: '(?:^|[(:,.] |\(|\b(?:all|with|has|have|over|of|and|than|by|includes?|contains?|runs?|currently|are|now|about) )~?(?:\d+ (?:\w+ )?(?:passing tests|tests? (?:are )?pass(?:ed|ing)?)|(?:\d{2,}|\d+,\d{3})\+? (?:(?:unit|integration|e2e|end-to-end|automated|regression|passing) )?(?:tests|test cases))\b'
        exclude: &history ['CHANGELOG*', 'CHANGES*', 'HISTORY*', 'NEWS*', 'RELEASE*']
        message: a count of tests is soon wrong; name the command that runs them
      coverage:
        pattern: '\b\d+(?:\.\d+)? ?% (?:(?:test|code|line|branch) )coverage\b'
        exclude: *history
        message: a coverage figure is soon wrong; name the command that measures it
      overclaims:
        pattern: '\b(?:production[- ](?:ready|grade)|battle[- ]tested|enterprise[- ](?:ready|grade)|blazing(?:ly)?[- ]fast|bug[- ]free|fully[- ]tested|bullet-?proof)\b'
        exclude: *history
        message: no test can check this; say what was run or measured
