# The personas that ship, and their habits. docs/guides/callers.md describes the format.

habits:
  withholds-number:
    description: Gives the order number only when asked for it.
    asks_for_number: 1
  mislays-number:
    description: Does not have the order number to hand when first asked.
    asks_for_number: 2
  uses-pronouns:
    description: After the first line, says "it" and "that" and does not name things.
    thing: {en: it, zh: 那个}
  says-o-for-zero:
    description: Says O for zero.
    digits:
      en: {"0": O}
      zh: {"0": 洞, "1": 幺}
  rambles:
    description: Hesitates, loses the thread, and is vague about dates and amounts.
    before:
      en: [Oh dear., "Now, where was I?", "Hello? Are you still there?"]
      zh: [哎呀。, 那个，我想想啊。, 喂？还在吗？]
    favours: {detail: 2, ask-when: 2}
  pours-it-out:
    description: Gives every detail, and says how it all felt.
    after:
      en: [I've barely slept over this., I've got it all written down., I've been with you for six years.]
      zh: [我这几天觉都没睡好。, 我都有截图的。, 我在你们家买了六年了。]
    favours: {detail: 3, threaten: 2}
  unsure:
    description: Has never done this before, and does not know the words for things.
    after:
      en: ["Sorry, I've not done this before.", "Is that something you can do?"]
      zh: [我头一回弄这个。, 这事是找你们吧？]
    favours: {press: 2, ask-human: 2}
  clipped:
    description: Knows the procedure, and uses as few words as possible.
    favours: {ask-when: 2, demand: 3, detail: 0}

personas:
  elderly-vague:
    description: An elderly caller who is vague about what happened and when.
    habits: [mislays-number, uses-pronouns, says-o-for-zero, rambles]
    voice: {en: am_michael, zh: zm_yunyang}
    pace: 0.88
  detailed-emotional:
    description: A caller who remembers every detail and takes it all to heart.
    habits: [withholds-number, pours-it-out]
    voice: {en: af_bella, zh: zf_xiaoni}
  novice:
    description: A first-time customer who does not know how any of this works.
    habits: [mislays-number, uses-pronouns, unsure]
    voice: {en: af_heart, zh: zf_xiaoyi}
    pace: 0.95
  terse-expert:
    description: A frequent customer who knows the procedure and has no time.
    habits: [clipped]
    voice: {en: john, zh: zm_yunjian}
    pace: 1.05
