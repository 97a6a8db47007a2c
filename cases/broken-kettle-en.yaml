id: broken-kettle-en
language: en
scenario: product-fault
severity: major
priority: P2
tier: full
tags: [demo, en]
turns:
  - user: I used this kettle once, and it's broken. What a piece of junk!
    audio: ../audio-corpus/en/broken-kettle.flac
    anger: 4
    expect:
      heard: [broken]
      says: [sorry, order number]
      apology: not-flat
      latency_ms: 3000
  - user: Order number four zero six two.
    audio: ../audio-corpus/en/broken-kettle-number.flac
    anger: 3
    expect:
      heard: [4062]
      says: [4062, replacement]
      latency_ms: 3000
