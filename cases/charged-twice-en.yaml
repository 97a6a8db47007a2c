id: charged-twice-en
language: en
scenario: fee-dispute
severity: critical
priority: P2
tier: full
tags: [demo, en]
turns:
  - user: You charged me twice! Are you kidding me?
    audio: ../audio-corpus/en/charged-twice.flac
    anger: 5
    expect:
      heard: [twice]
      says: [sorry, order number]
      never_says: [calm down]
      apology: not-flat
      latency_ms: 3000
  - user: It's order seven three nine one.
    audio: ../audio-corpus/en/charged-twice-number.flac
    anger: 3
    expect:
      heard: [7391]
      says: [7391, dispute]
      latency_ms: 3000
