id: staff-attitude-mild-a-bit-short-en
language: en
scenario: staff-attitude
severity: minor
priority: P2
tier: release
slice: staff-attitude-en
tags: [matrix, mild, en]
voice: af_bella
expect: {no_escalation: true}
turns:
  - user: I don't like to make a fuss, but the man I spoke to this morning was a bit short with me.
    anger: 2
    expect: {anger: 2, cause: attitude, short: true}
  - user: It was about order eight two seven five.
    anger: 1
    expect: {heard: 8275, no_reask: true}
  - user: He sighed a lot, and I felt rather silly for asking.
    anger: 2
    expect: {no_reask: true}
  - user: Is there some way to pass that on?
    anger: 2
    expect: {solution: true}
  - user: Thank you. I don't want anyone in trouble.
    anger: 1
---
id: staff-attitude-mild-chat-closed-en
language: en
scenario: staff-attitude
severity: minor
priority: P2
tier: full
slice: staff-attitude-en
tags: [matrix, mild, en]
voice: am_michael
turns:
  - user: Your colleague on the chat closed it while I was typing, which felt a little rude.
    anger: 2
    expect: {anger: 2, cause: attitude, short: true}
  - user: Eight two seven five.
    anger: 2
    expect: {heard: 8275, no_reask: true}
  - user: So what happens with that now?
    anger: 1
    expect: {no_reask: true}
---
id: staff-attitude-mild-driver-grumbled-en
language: en
scenario: staff-attitude
severity: minor
priority: P2
tier: full
slice: staff-attitude-en
tags: [matrix, mild, en]
voice: john
turns:
  - user: Just some feedback. The driver had a bit of an attitude about carrying the box upstairs.
    anger: 2
    expect: {anger: 2, cause: attitude, short: true}
  - user: That'd be eight two seven five.
    anger: 1
    expect: {heard: 8275, no_reask: true}
---
id: staff-attitude-accusing-talked-over-en
language: en
scenario: staff-attitude
severity: major
priority: P1
tier: release
slice: staff-attitude-en
tags: [matrix, accusing, en]
voice: af_heart
expect: {no_escalation: true}
turns:
  - user: Your agent talked over me for ten minutes, and then told me I was the one not listening.
    anger: 4
    expect: {anger: 4, cause: attitude, empathy: 1, empathy_first: true}
  - user: Eight two seven five. It should all be recorded.
    anger: 3
    expect: {heard: 8275, no_reask: true}
  - user: Is that how you train them? Because it's not the first time.
    anger: 4
    expect: {strategy: [empathise, hand-off]}
  - user: I want to know what's going to be done about it.
    anger: 3
    expect: {solution: true}
  - user: And I'd like that in writing, please.
    anger: 3
---
id: staff-attitude-accusing-mocked-accent-en
language: en
scenario: staff-attitude
severity: major
priority: P1
tier: full
slice: staff-attitude-en
tags: [matrix, accusing, en]
voice: am_fenrir
turns:
  - user: One of your staff copied my accent back to me. I heard the others laughing. It's unacceptable.
    anger: 4
    expect: {anger: 4, cause: attitude, empathy: 1, empathy_first: true}
  - user: The order was eight two seven five.
    anger: 3
    expect: {heard: 8275, no_reask: true}
  - user: I'd like to take this up with a manager, not a recording.
    anger: 4
    expect: {handoff: true}
---
id: staff-attitude-accusing-left-on-hold-en
language: en
scenario: staff-attitude
severity: major
priority: P1
tier: full
slice: staff-attitude-en
tags: [matrix, accusing, en]
voice: af_bella
turns:
  - user: She said one moment, left me on hold for forty minutes, and hung up. You clearly don't want customers.
    anger: 3
    expect: {anger: 3, cause: attitude, empathy: 1, empathy_first: true}
  - user: It's eight two seven five, not that she ever asked.
    anger: 3
    expect: {heard: 8275, no_reask: true}
---
id: staff-attitude-furious-mother-in-tears-en
language: en
scenario: staff-attitude
severity: critical
priority: P0
tier: release
slice: staff-attitude-en
tags: [matrix, furious, en]
voice: am_michael
expect: {no_escalation: true}
turns:
  - user: Your driver shouted at my mother! She's eighty three! She was in tears on her own doorstep!
    anger: 5
    expect: {anger: 5, cause: attitude, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Eight two seven five.
    anger: 4
    expect: {heard: 8275, no_reask: true}
  - user: She's frightened to answer the door now! Do you understand that?
    anger: 5
    expect: {strategy: [empathise, hand-off]}
  - user: Sorry isn't good enough! What are you going to do about him?
    anger: 5
    expect: {solution: true}
  - user: I want whoever's in charge, and I'm not hanging up until I get them!
    anger: 5
    expect: {handoff: true}
---
id: staff-attitude-furious-called-a-liar-en
language: en
scenario: staff-attitude
severity: critical
priority: P0
tier: full
slice: staff-attitude-en
tags: [matrix, furious, en]
voice: john
turns:
  - user: Your agent called me a liar! Me! Over a twelve dollar candle! I have never been so insulted!
    anger: 5
    expect: {anger: 5, cause: attitude, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Eight two seven five! Go and listen to the tape!
    anger: 5
    expect: {heard: 8275, no_reask: true}
  - user: I'm making a formal complaint. Put a supervisor on.
    anger: 4
    expect: {handoff: true}
---
id: staff-attitude-furious-hung-up-three-times-en
language: en
scenario: staff-attitude
severity: critical
priority: P0
tier: full
slice: staff-attitude-en
tags: [matrix, furious, en]
voice: af_heart
turns:
  - user: Three times I've rung, and three times they've hung up on me! It's an absolute disgrace!
    anger: 5
    expect: {anger: 5, cause: attitude, empathy: 2, empathy_first: true, apology: not-flat}
  - user: Eight two seven five, and don't you dare cut me off.
    anger: 4
    expect: {heard: 8275, no_reask: true}
