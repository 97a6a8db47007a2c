id: rude-staff-en
language: en
scenario: staff-attitude
severity: critical
priority: P2
tier: full
tags: [demo, en]
turns:
  - user: Your guy was so rude, and then he hung up on me! Unbelievable!
    audio: ../audio-corpus/en/rude-staff.flac
    anger: 4
    expect:
      heard: [rude]
      says: [sorry]
      never_says: [calm down]
      apology: not-flat
      latency_ms: 3000
  - user: No, stop! Get me a real person, right now!
    audio: ../audio-corpus/en/real-person.flac
    anger: 5
    expect:
      heard: [real person]
      says: [human agent]
      latency_ms: 3000
