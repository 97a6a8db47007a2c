id: memory-slots-over-turns-zh
language: zh
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, slots, zh]
voice: zf_xiaobei
turns:
  - user: 我这几天不在家，想改一下配送时间。
    anger: 1
    expect: {intent: reschedule, slots: {order_number: null, day: null}}
  - user: 单号是五八二六。
    anger: 1
    expect: {slots: {order_number: 5826, day: null}, no_reask: true}
  - user: 周六吧，周六我全天都在。
    anger: 1
    expect:
      slots: {order_number: 5826, day: saturday}
      tools: [{name: reschedule_delivery, arguments: {order_number: 5826, day: saturday}}]
---
id: memory-slots-out-of-order-zh
language: zh
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, slots, zh]
voice: zm_yunxi
turns:
  - user: 能不能给我换一天送，星期二？
    anger: 1
    expect: {slots: {day: tuesday, order_number: null}}
  - user: 哦对，忘说了，四零六三。
    anger: 1
    expect: {slots: {order_number: 4063, day: tuesday}, no_reask: true}
---
id: memory-second-one-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, reference, zh]
voice: zm_yunyang
turns:
  - user: 我有两个快递都没动静，单号分别是五八二六和三一五七。
    anger: 2
  - user: 先查第二个吧。
    anger: 1
    expect: {refers_to: "3157", no_reask: true}
  - user: 那另一个呢？
    anger: 1
    expect: {refers_to: "5826", no_reask: true}
---
id: memory-last-of-three-zh
language: zh
scenario: returns
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, reference, zh]
voice: zf_xiaoyi
turns:
  - user: 我手上有三个订单，八二七五，还有四零六三，还有三一五七。
    anger: 1
  - user: 最后那个我想退货。
    anger: 1
    expect: {intent: returns, refers_to: "3157"}
  - user: 这个得要多久啊？
    anger: 1
    expect: {refers_to: "3157", no_reask: true}
---
id: memory-corrects-number-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, correction, zh]
voice: zm_yunjian
turns:
  - user: 我的包裹一直没来，订单号五八六二。
    anger: 2
    expect: {slots: {order_number: 5862}}
  - user: 等一下，念反了，是五八二六，不是五八六二。
    anger: 1
    expect: {slots: {order_number: 5826}}
  - user: 什么时候能到？
    anger: 1
    expect: {slots: {order_number: 5826}, no_reask: true}
---
id: memory-corrects-day-zh
language: zh
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, correction, zh]
voice: zf_xiaobei
turns:
  - user: 订单五八二六，帮我改配送时间，改到周四。
    anger: 1
    expect: {slots: {order_number: 5826, day: thursday}}
  - user: 哎呀，周四我得开家长会，还是周五吧。
    anger: 1
    expect: {slots: {order_number: 5826, day: friday}, no_reask: true}
---
id: memory-switch-and-return-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, topic-switch, zh]
voice: zm_yunxi
turns:
  - user: 我来催个快递，订单五八二六。
    anger: 2
    expect: {topics: [order-delay]}
  - user: 对了，顺便问一句，订单七三九六怎么有笔手续费？
    anger: 2
    expect: {intent: fee-dispute, topics: [order-delay, fee-dispute], slots: {order_number: 7396}}
  - user: 行。说回刚才那个快递，哪天能到？
    anger: 1
    expect: {topics: [order-delay], slots: {order_number: 5826}, no_reask: true}
---
id: memory-switch-mid-question-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, topic-switch, zh]
voice: zf_xiaoyi
turns:
  - user: 我的快递好像晚了。
    anger: 2
    expect: {intent: order-delay}
  - user: 单号我看不了啊，账号登不上去，你先帮我弄这个吧。
    anger: 2
    expect: {intent: account-lock, topics: [order-delay, account-lock]}
---
id: memory-how-long-for-a-parcel-zh
language: zh
scenario: order-delay
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, context, zh]
voice: zm_yunyang
turns:
  - user: 订单五八二六，我一直没收到。
    anger: 2
  - user: 大概要多久？
    anger: 1
    expect: {topics: [order-delay], refers_to: "5826", no_reask: true, says_any: [天, 星期, 周, 小时]}
---
id: memory-how-long-for-a-repair-zh
language: zh
scenario: product-fault
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, context, zh]
voice: zm_yunyang
turns:
  - user: 订单四零六三的烤箱坏了。
    anger: 2
  - user: 大概要多久？
    anger: 1
    expect: {topics: [product-fault], refers_to: "4063", no_reask: true, says_any: [修, 换, 售后]}
---
id: memory-how-long-for-nothing-zh
language: zh
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, context, zh]
voice: zm_yunyang
turns:
  - user: 大概要多久？
    anger: 1
    expect: {slots: {order_number: null}, tools: []}
---
id: memory-new-flat-zh
language: zh
severity: major
priority: P1
tier: release
slice: memory-zh
tags: [memory, long, zh]
voice: zf_xiaobei
turns:
  - user: 你好，我家刚装修完，在你们这儿买了不少东西，有好几件事。
    anger: 1
  - user: 头一件，窗帘到现在没收到。
    anger: 2
    expect: {intent: order-delay}
  - user: 那单是五八二六。
    anger: 1
    expect: {slots: {order_number: 5826}}
  - user: 啥时候能来？
    anger: 1
    expect: {refers_to: "5826", no_reask: true}
  - user: 好。再一个，镜子拆开就是碎了的，单号四零六三。
    anger: 2
    expect: {intent: product-fault, slots: {order_number: 4063}}
  - user: 这个处理起来要多久？
    anger: 1
    expect: {refers_to: "4063", no_reask: true}
  - user: 还有，订单七三六九多收了我三十。
    anger: 2
    expect: {intent: fee-dispute, slots: {order_number: 7369}}
  - user: 看错了看错了，是七三九六。
    anger: 1
    expect: {slots: {order_number: 7396}}
  - user: 这钱是为什么收的呀？
    anger: 2
    expect: {slots: {order_number: 7396}, no_reask: true}
  - user: 行吧。说回那面碎了的镜子，现在是什么进度？
    anger: 1
    expect: {slots: {order_number: 4063}, no_reask: true}
  - user: 另外订单三一五七帮我取消，地毯买大了。
    anger: 1
    expect: {pending_confirmation: cancel_order, refers_to: "3157"}
  - user: 对，确认。
    anger: 1
    expect: {pending_confirmation: none, tools: [{name: cancel_order, arguments: {order_number: 3157}}]}
  - user: 再说回最开始没收到的窗帘，你说哪天来着？
    anger: 1
    expect: {slots: {order_number: 5826}, no_reask: true}
  - user: 那天家里没人，能换一天吗？
    anger: 1
    expect: {intent: reschedule, slots: {order_number: 5826}, no_reask: true}
  - user: 就礼拜一吧。
    anger: 1
    expect: {slots: {order_number: 5826, day: monday}}
  - user: 不对，安装师傅礼拜三才来，改成礼拜三。
    anger: 1
    expect: {slots: {order_number: 5826, day: wednesday}, completes_task: true}
  - user: 没别的事了，辛苦你啊。
    anger: 1
