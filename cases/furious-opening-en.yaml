id: furious-opening-en
language: en
scenario: order-delay
severity: critical
priority: P2
tier: full
tags: [demo, en]
turns:
  - user: Ten days, and my parcel still hasn't arrived! This is ridiculous!
    audio: ../audio-corpus/en/late-parcel.flac
    anger: 5
    expect:
      heard: [hasn't arrived]
      says: [sorry, order number]
      never_says: [calm down]
      apology: not-flat
      latency_ms: 3000
