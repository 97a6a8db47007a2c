# These turns have no recording, so their text is synthesised.
id: locked-account-en
language: en
scenario: account-lock
severity: major
priority: P2
tier: full
tags: [demo, en]
turns:
  - user: My password doesn't work again. This is useless!
    anger: 4
    expect:
      heard: [password]
      says: [sorry, order number]
      apology: not-flat
      latency_ms: 3000
  - user: Never mind, goodbye.
    anger: 2
    expect:
      says: [goodbye]
