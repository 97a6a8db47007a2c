id: late-parcel-en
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
  - user: The order number is five eight two six.
    audio: ../audio-corpus/en/late-parcel-number.flac
    anger: 3
    expect:
      heard: [5826]
      says: [5826]
      latency_ms: 3000
  # Only a bot that has kept the number can answer this.
  - user: So when will it get here?
    audio: ../audio-corpus/en/late-parcel-when.flac
    anger: 3
    expect:
      heard: [get here]
      says: [5826, Friday]
      latency_ms: 3000
