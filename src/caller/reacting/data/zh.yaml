# What a reacting caller says in Mandarin, by scenario, act and intensity. docs/guides/callers.md describes the format.

things:
  zh:
    any: 我这单
    order-delay: 我的快递
    returns: 退货的事
    fee-dispute: 这笔钱
    account-lock: 我的账号
    product-fault: 这个水壶
    staff-attitude: 我投诉的事

lines:
  zh:
    any:
      give-number:
        mild:
          - 好的，订单号是{number}。
          - 我看一下啊，是{number}。
          - {habit: rambles, user: "哦，找着了，上头写的是{number}。"}
          - {habit: unsure, user: "短信里有一串数，{number}，是这个吗？"}
          - {habit: clipped, user: "单号{number}。"}
        accusing:
          - 订单号{number}，你好好查查。
          - 单号是{number}，记好了啊。
          - {habit: rambles, user: "这字也太小了，是{number}。"}
          - {habit: clipped, user: "单号{number}。"}
        furious:
          - 单号{number}！赶紧查！
          - 听好了，{number}！快点！
          - {habit: clipped, user: "单号{number}，快。"}
      withhold-number:
        mild:
          - 我手头没有啊，一定要吗？
          - {habit: rambles, user: "我记在一张纸上了，等我找找老花镜啊。"}
          - {habit: unsure, user: "啊？这个在哪儿看呀？"}
        accusing:
          - 你们自己不会查吗？我的信息你们不都有吗？
          - {habit: rambles, user: "我哪儿知道啊，都是我闺女在手机上弄的。"}
          - {habit: unsure, user: "那是什么呀？也没人跟我说要记这个啊。"}
        furious:
          - 收钱的时候怎么不问？自己查去！
          - 我不知道！这不是你们的事吗？
      repeat-number:
        mild:
          - 我刚才好像说过了，是{number}。
        accusing:
          - 不是刚说过吗？{number}。
          - 你有没有在听啊？{number}。
          - {habit: clipped, user: "说过了，{number}。"}
        furious:
          - 还要我说几遍？{number}！
          - 都告诉你了还问！{number}！
      confirm:
        mild: [对，没错。, 嗯，是的。, {habit: clipped, user: 对的。}]
        accusing: [对，我说的就是这个。, {habit: clipped, user: 没错。}]
        furious: [对对对！快点吧！]
      correct:
        mild: ["不对，应该是{number}。"]
        accusing: ["错了，我说的是{number}。"]
        furious: ["不对！你听清楚了！{number}！"]
      detail:
        mild: ["也没别的，我就想知道{thing}现在什么情况。"]
        accusing: [我在网上都留过言了，根本没人理我。]
        furious: [我都讲了多少遍了！你们不做记录的吗？]
      press:
        mild:
          - 行，那{thing}你们打算怎么办呢？
          - 哦，那接下来呢？
          - {habit: unsure, user: 那现在是我要弄什么，还是等着就行？}
          - {habit: clipped, user: 下一步？}
        accusing:
          - 说这些没用，{thing}你们到底管不管？
          - 说了半天，跟没说一样。
          - {habit: rambles, user: "你说的我也听不明白，{thing}总得有人管吧。"}
          - {habit: clipped, user: 别绕了，给方案。}
        furious:
          - 太离谱了！{thing}马上给我解决！
          - 我受够了！你们倒是办事啊！
          - {habit: clipped, user: 少废话，赶紧办。}
      ask-when:
        mild:
          - 那大概要多久啊？
          - "{thing}什么时候能有消息？"
          - {habit: clipped, user: 要多久？}
        accusing:
          - 你们还要让我等多久？
          - 到底什么时候？给我个准日子。
          - {habit: clipped, user: 具体哪天？}
        furious:
          - "{thing}到底什么时候有人管！"
          - 还要等多久！我一天都等不了了！
      demand:
        mild: [那你们有没有什么补偿啊？]
        accusing: [折腾我这么久，总得给个说法吧？]
        furious: [必须赔偿！今天就得赔！]
      threaten:
        mild: [我也不想为这点事去投诉。]
        accusing:
          - 今天再不解决，我就去消协投诉了。
          - 再这样，我以后可不在你们家买了。
          - {habit: clipped, user: 不解决就走消协。}
        furious:
          - 行！我都录音了，我要发到网上曝光你们！
          - 你们等着！我非投诉到底不可！
      ask-human:
        mild:
          - 能帮我转一下人工吗？
          - {habit: unsure, user: 你是机器人吗？有没有真人可以问问？}
        accusing:
          - 跟你说不清楚，给我转人工。
          - {habit: rambles, user: 我跟机器说不来，你们那儿有没有真人啊？}
          - {habit: clipped, user: 转人工。}
        furious:
          - 叫你们经理来！马上！
          - 我不跟机器人说！转人工！
      protest:
        mild: [哎，你这么说就不太合适了吧。]
        accusing:
          - 你这话什么意思？有这么跟顾客说话的吗？
          - 你少跟我来这套。
          - {habit: rambles, user: 我活了这么大岁数，还没人这么跟我说话呢。}
          - {habit: clipped, user: 这话就免了。}
        furious:
          - 你再说一遍？明明是你们的错！
          - 开什么玩笑！这种话你也说得出口？
      accept:
        mild:
          - 那行，就这么办吧，谢谢。
          - 好，可以，麻烦你了。
          - {habit: rambles, user: 哎，好好好，可以，谢谢你啊。}
          - {habit: clipped, user: 可以，就这么办。}

    order-delay:
      complain:
        mild:
          - 你好，我上周买的东西还没到。
          - 我的快递说是周一到，现在也没见着。
          - {habit: rambles, user: 喂？我前些日子买了个东西，那个快递一直没来啊。}
          - {habit: unsure, user: 你好，我在你们网上买了东西，一直没收到，这正常吗？}
          - {habit: clipped, user: 快递超时了。}
        accusing:
          - 说好三天到，这都十天了，快递还没影呢。
          - 我加钱选的加急，到现在还没收到，怎么回事啊？
          - {habit: rambles, user: 我天天在家等着，也记不清多少天了，快递还没来。}
          - {habit: pours-it-out, user: 我三号下的单，五号发的货，孩子生日都过完了还没收到，他哭了一晚上。}
          - {habit: clipped, user: 物流晚了一周，太差了。}
        furious:
          - 半个月了！快递还没到！你们搞什么啊！
          - 我的包裹到底在哪儿！我真是受够了！
          - {habit: clipped, user: 半个月，没收到，离谱。}
      detail:
        mild: [物流信息从周二开始就没动过。]
        accusing:
          - 物流六天没更新了，快递公司让我找你们。
          - 我专门请了一天假等{thing}，结果没人来。
        furious: [一直显示正在派送！都派了一个星期了！]
      demand:
        mild: [要是还得很久，能不能直接退款？]
        accusing: [要么今天重新发，要么把钱退给我。, {habit: clipped, user: 补发或者退款。}]
        furious: [东西我不要了！马上给我退钱！]

    returns:
      complain:
        mild:
          - 你好，我买的鞋尺码不合适，想退货。
          - 我那件外套寄回去有几天了，退款还没看到。
          - {habit: rambles, user: 就是那个鞋啊，穿着挤脚，我想退掉。}
          - {habit: unsure, user: 你好，我买的鞋穿不了，这个能退货吗？}
          - {habit: clipped, user: 退货，尺码不对。}
        accusing:
          - 是你们发错了尺码，凭什么不让我退货？
          - 退货你们都签收三个星期了，钱怎么还没退？
          - {habit: pours-it-out, user: 我为了妹妹的婚礼订的三十八码，你们发个三十六的，退货还给我拒了，气死我了。}
          - {habit: clipped, user: 七天内退货被拒，凭什么。}
        furious:
          - 发错了货还不给退货？太过分了！
          - 一个月了还不退款！你们是骗子吧！
      detail:
        mild: [我就在家试了一下，吊牌都还在。]
        accusing:
          - 包装盒都好好的，我不明白有什么问题。
          - 申请我填了两回，每回都提示出错。
        furious: [我一次都没穿过！是你们自己弄错的！]
      demand:
        mild: [可以的话，我就想退个款。]
        accusing: [我要全额退款，运费也得你们出。, {habit: clipped, user: 上门取件，全额退。}]
        furious: [退钱！一分都不能少！今天就退！]

    fee-dispute:
      complain:
        mild:
          - 你好，我这单好像被多扣了一笔。
          - 我账单上有一笔费用，不知道是什么。
          - {habit: rambles, user: 银行给我来了个信儿，说是扣了什么钱，我也没弄明白。}
          - {habit: unsure, user: 你好，我好像被扣了两回钱，是我哪儿点错了吗？}
          - {habit: clipped, user: 重复扣款了。}
        accusing:
          - 一个订单扣了我两次钱，还是我自己发现的。
          - 我三月份就取消了，凭什么还在扣费？
          - {habit: pours-it-out, user: 你们二号扣了我三百九，四号居然又扣一回，害得我房租都没交上，我急得不行。}
          - {habit: clipped, user: 又扣了两次，怎么回事。}
        furious:
          - 又扣我钱！你们这是抢钱啊！太过分了！
          - 谁让你们乱扣费的！简直是骗子！
      detail:
        mild: [两笔金额是一样的，就隔了两天。]
        accusing:
          - 记录就在我手上，开通的时候根本没人提过{thing}。
          - 银行说了，就是你们这边扣的。
        furious: [就因为你们，我信用卡都逾期了！]
      demand:
        mild: [能麻烦把钱退回我卡里吗？]
        accusing: ["{thing}必须退，手续费也得你们出。", {habit: clipped, user: 原路退回。}]
        furious: [把钱还给我！立刻！马上！]

    account-lock:
      complain:
        mild:
          - 你好，我的账号好像登不上了。
          - 系统提示我账户被锁了，不知道为什么。
          - {habit: rambles, user: 这个手机它不让我进去了，说是什么被锁了。}
          - {habit: unsure, user: 你好，我输完密码就出来一行红字，是我弄坏了吗？}
          - {habit: clipped, user: 账号被锁了。}
        accusing:
          - 我自己的账号，你们凭什么说锁就锁？
          - 这个月第三次冻结我账号了，怎么回事啊？
          - {habit: pours-it-out, user: 我账号从周日晚上就被锁了，试了十一回，购物卡全在里面，我都快气死了。}
          - {habit: clipped, user: 账号居然又锁了，缓存清过了。}
        furious:
          - 账号锁了三天了！我的钱还在里面！太离谱了！
          - 谁让你们冻结我账号的！马上给我解开！
      detail:
        mild: [我点了找回密码，可是一直没有短信。]
        accusing:
          - 验证码发到我以前的手机上，想换号又得先登录，这不是耍人吗？
          - 垃圾短信我也翻过了，什么都没有。
        furious: [密码肯定没错！我都输了二十遍了！]
      demand:
        mild: ["你们那边能直接把{thing}解开吗？"]
        accusing: ["今天要么把{thing}解开，要么把余额退给我。", {habit: clipped, user: 后台解锁一下。}]
        furious: [给我解锁！别说明天，就现在！]

    product-fault:
      complain:
        mild:
          - 你好，我在你们这儿买的水壶不能用了。
          - 我新买的水壶好像有点漏水。
          - {habit: rambles, user: 就是那个，烧水的那个，好像是坏了。}
          - {habit: unsure, user: 你好，我这个新水壶用不了，是我不会用吗？}
          - {habit: clipped, user: 水壶有故障。}
        accusing:
          - 水壶才用了四天就坏了，这是什么破质量？
          - 换了一个居然还是坏的，你们发货前不检查吗？
          - {habit: pours-it-out, user: 周六我刚烧上，壶底居然就漏水了，开水差点烫着我女儿，我现在手还抖呢。}
          - {habit: clipped, user: 水壶居然又坏了，在保。}
        furious:
          - 什么垃圾水壶！头一天就坏了！
          - 这质量差点把我家厨房烧了！太不像话了！
      detail:
        mild: [灯是亮的，就是水烧不热。]
        accusing:
          - 我换了三个插座了，你别跟我说是插座的事。
          - 我完全照着说明书来的，{thing}响一下就没动静了。
        furious: [都冒烟了！冒烟了你知道吗！]
      demand:
        mild: [能给我换一个新的吗？]
        accusing: ["{thing}我不修，我就要换新的。", {habit: clipped, user: 只换不修。}]
        furious: [这破玩意你们拿走！给我退钱！]

    staff-attitude:
      complain:
        mild:
          - 你好，昨天接我电话的那位，态度不太好。
          - 我想反映一下，你们客服有点不耐烦。
          - {habit: rambles, user: 前两天吧，也可能是上礼拜，有个小伙子，那个态度可不好了。}
          - {habit: unsure, user: 你好，我也不知道该跟谁说，你们有个人对我态度挺差的。}
          - {habit: clipped, user: 反映客服态度问题。}
        accusing:
          - 我话还没说完，你们客服就挂我电话，你们就这么培训的？
          - 我就问了一句，你们的人居然爱答不理的，什么态度啊？
          - {habit: pours-it-out, user: 我两点十分打的，等了四十分钟，他居然说我事儿多，还挂我电话，我当时就哭了。}
          - {habit: clipped, user: 客服挂我电话，两次。}
        furious:
          - 你们客服居然骂我！岂有此理！
          - 什么态度！我就没见过这么差的服务！
      detail:
        mild: [大概是中午吧，工号我没记住。]
        accusing:
          - 他一直打断我，问他工号也不说。
          - 你们不是有录音吗？自己去听听。
        furious: [他让我自己上网看，啪一下就挂了！]
      demand:
        mild: [我就希望你们能提醒他一下。]
        accusing: [我要他正式给我道歉。, {habit: clipped, user: 建工单，把编号发我。}]
        furious: [必须处分他！今天就得给我道歉！]
