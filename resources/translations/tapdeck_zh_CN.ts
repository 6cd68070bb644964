<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
<context>
<name>Tapdeck</name>
<message>
<source> frames a second</source>
<translation> 帧/秒</translation>
</message>
<message>
<source> in</source>
<comment>price of input</comment>
<translation>（输入）</translation>
</message>
<message>
<source> in a request, at most</source>
<translation> 张（每次请求的上限）</translation>
</message>
<message>
<source> out</source>
<comment>price of output</comment>
<translation>（输出）</translation>
</message>
<message>
<source> px</source>
<translation> 像素</translation>
</message>
<message>
<source> px on the longest side</source>
<translation> 像素（最长边）</translation>
</message>
<message>
<source> retries</source>
<translation> 次重试</translation>
</message>
<message>
<source> s</source>
<translation> 秒</translation>
</message>
<message>
<source> steps</source>
<translation> 步</translation>
</message>
<message>
<source> tokens</source>
<translation> Token</translation>
</message>
<message>
<source>"{name}" is empty</source>
<translation>“{name}”为空</translation>
</message>
<message>
<source>"{name}" is missing</source>
<translation>缺少“{name}”</translation>
</message>
<message>
<source>"{name}" is not a small grey PNG in base64</source>
<translation>“{name}”不是 base64 编码的小幅灰度 PNG</translation>
</message>
<message>
<source>"{name}" is too long</source>
<translation>“{name}”过长</translation>
</message>
<message>
<source>${{{name}}} has no value, or a part of it has none. Check what sets it.</source>
<translation>${{{name}}} 没有值，或其中某一部分没有值。请检查为它赋值的地方。</translation>
</message>
<message>
<source>${{{name}}} has no value. Add it to “Values for this run”, or pass --env {name}=VALUE.</source>
<translation>${{{name}}} 没有值。请填入“本次运行的变量值”，或传入 --env {name}=VALUE。</translation>
</message>
<message>
<source>(unknown)</source>
<translation>（未知）</translation>
</message>
<message>
<source>(unreadable)</source>
<translation>（无法识别）</translation>
</message>
<message>
<source>, </source>
<comment>between counts</comment>
<translation>，</translation>
</message>
<message>
<source>, </source>
<comment>list</comment>
<translation>、</translation>
</message>
<message>
<source>--env takes NAME=VALUE, such as --env USER=demo.</source>
<translation>--env 的格式为 NAME=VALUE，例如 --env USER=demo。</translation>
</message>
<message>
<source>0 to 1 on each axis</source>
<translation>每个轴 0 到 1</translation>
</message>
<message>
<source>0 to 100 on each axis</source>
<translation>每个轴 0 到 100</translation>
</message>
<message>
<source>0 to 1000 on each axis</source>
<translation>每个轴 0 到 1000</translation>
</message>
<message>
<source>0 to 999 on each axis</source>
<translation>每个轴 0 到 999</translation>
</message>
<message>
<source>&lt;&lt; can only merge keys</source>
<translation>&lt;&lt; 只能合并键</translation>
</message>
<message>
<source>A</source>
<comment>audit heading</comment>
<translation>A</translation>
</message>
<message>
<source>A .json or .jsonl file, or a folder</source>
<translation>一个 .json 或 .jsonl 文件，或一个文件夹</translation>
</message>
<message>
<source>A CSV's rows</source>
<translation>CSV 的行</translation>
</message>
<message>
<source>A PEM file, if your company inspects HTTPS</source>
<translation>PEM 文件，公司网络会检查 HTTPS 时使用</translation>
</message>
<message>
<source>A Python file…</source>
<translation>Python 文件…</translation>
</message>
<message>
<source>A actions</source>
<comment>audit heading</comment>
<translation>A 操作数</translation>
</message>
<message>
<source>A case is a Maestro flow. It begins by launching the app, and leaves out what you rejected.</source>
<translation>用例是一个 Maestro 流程，从启动应用开始，不包含你拒绝过的操作。</translation>
</message>
<message>
<source>A case is a file that ends in .yaml or .yml.</source>
<translation>用例是以 .yaml 或 .yml 结尾的文件。</translation>
</message>
<message>
<source>A case's steps</source>
<translation>用例步骤</translation>
</message>
<message>
<source>A click on the phone is a touch, and writes nothing</source>
<translation>在手机上点击即为触摸，不写入任何内容</translation>
</message>
<message>
<source>A click on the phone picks an element</source>
<translation>在手机上点击以选取元素</translation>
</message>
<message>
<source>A client's flow may do this only if a person allows it.</source>
<translation>客户端的流程必须经人允许才能这样做。</translation>
</message>
<message>
<source>A coding agent that speaks MCP can drive the phone, and needs no model key. While this window is open, you see its actions here first. It can use files only in the folder below.</source>
<translation>支持 MCP 的编程智能体可以操作手机，无需模型密钥。此窗口打开时，你会先在这里看到它的动作。它只能使用下面这个文件夹中的文件。</translation>
</message>
<message>
<source>A comparison needs two runs, and these are {n}: {names}.</source>
<translation>对比需要两次运行，而这里有 {n} 次：{names}。</translation>
</message>
<message>
<source>A data table gives values to variables. Write one as ${{NAME}} in a step first.</source>
<translation>数据表用于给变量赋值。请先在某个步骤中写入 ${{NAME}} 形式的变量。</translation>
</message>
<message>
<source>A file that is named by itself runs whatever its tags are.</source>
<translation>单独指定的文件总会运行，与其标签无关。</translation>
</message>
<message>
<source>A file, or the word practice</source>
<translation>一个文件，或填写 practice</translation>
</message>
<message>
<source>A frozen list is run whole, so give no ids or indexes.</source>
<translation>冻结的列表必须完整运行，请不要再指定编号或序号。</translation>
</message>
<message>
<source>A graph joins recorded screens, so that agents can be scored with no phone.</source>
<translation>屏幕图把记录下来的屏幕连接起来，无需手机即可为智能体评分。</translation>
</message>
<message>
<source>A graph of recorded screens, such as ColorBench's. No phone is needed.</source>
<translation>由录制屏幕构成的图，例如 ColorBench 的图。无需手机。</translation>
</message>
<message>
<source>A million tokens</source>
<translation>每百万 Token</translation>
</message>
<message>
<source>A model calls</source>
<comment>audit heading</comment>
<translation>A 模型调用</translation>
</message>
<message>
<source>A name can have {most} characters. Shorten it.</source>
<translation>名称最多 {most} 个字符，请缩短。</translation>
</message>
<message>
<source>A name such as checkout/buy puts it in a sub-folder.</source>
<translation>使用 checkout/buy 这样的名称可将其放入子文件夹。</translation>
</message>
<message>
<source>A new address needs its own key</source>
<translation>新地址需要重新填写密钥</translation>
</message>
<message>
<source>A outcome</source>
<comment>audit heading</comment>
<translation>A 结果</translation>
</message>
<message>
<source>A pairing code has six digits. Type the one that the phone shows now.</source>
<translation>配对码是六位数字。请输入手机当前显示的配对码。</translation>
</message>
<message>
<source>A password was typed and then corrected. The case tries a made-up one in its place.</source>
<translation>有一个密码在输入后被更正了。用例会在该处改用一个虚构的密码。</translation>
</message>
<message>
<source>A picture in the log is damaged. Delete its session, or record it again.</source>
<translation>日志中有一张截图已损坏。请删除该会话，或重新录制。</translation>
</message>
<message>
<source>A picture shows only texts and places, so select by text alone there.</source>
<translation>画面只能提供文字和位置，请在此处只按文字选择。</translation>
</message>
<message>
<source>A pop-up is still there after {tries} tries. Check its rule in config.yaml.</source>
<translation>尝试 {tries} 次后弹窗仍在。请检查 config.yaml 中对应的规则。</translation>
</message>
<message>
<source>A reason</source>
<comment>audit heading</comment>
<translation>A 原因</translation>
</message>
<message>
<source>A recording, a replay or a case names no task. What was it?</source>
<translation>录制、回放或用例没有写明任务。它的任务是什么？</translation>
</message>
<message>
<source>A request failed: {cause}</source>
<translation>请求失败：{cause}</translation>
</message>
<message>
<source>A request's body must be a text. Use JSON.stringify.</source>
<translation>请求的 body 必须是文本。请使用 JSON.stringify。</translation>
</message>
<message>
<source>A rerun finds the rows that did not pass by itself. Leave {name} out.</source>
<translation>重跑会自行找出未通过的行。请去掉 {name}。</translation>
</message>
<message>
<source>A row that did not pass is no longer in {path}. Put it back, or run the whole suite.</source>
<translation>未通过的某一行已不在 {path} 中。请把它加回去，或运行整个套件。</translation>
</message>
<message>
<source>A run has that phone. Stop it, and then disconnect.</source>
<translation>该手机正被一次运行占用。请先停止运行，再断开连接。</translation>
</message>
<message>
<source>A run has the phone. Stop it to use the phone.</source>
<translation>手机正被运行占用。停止运行后即可操作。</translation>
</message>
<message>
<source>A run has the phone. Stop it, and then change the server.</source>
<translation>手机正被一次运行占用。请先停止运行，再更换服务器。</translation>
</message>
<message>
<source>A run has the phone. Stop it, and then install.</source>
<translation>手机正被运行占用。请先停止运行，再安装。</translation>
</message>
<message>
<source>A run has the phone. Take over to use it yourself.</source>
<translation>手机正被运行占用。接管后即可自行操作。</translation>
</message>
<message>
<source>A run is going on. Stop it first.</source>
<translation>已有运行正在进行，请先停止。</translation>
</message>
<message>
<source>A script cannot read a file, so filePath is refused. Upload it before the run.</source>
<translation>脚本不能读取文件，因此不接受 filePath。请在运行前上传该文件。</translation>
</message>
<message>
<source>A secret is kept from the model and the log. The run can still type it.</source>
<translation>机密不会交给模型，也不会写入日志，但运行时仍可输入。</translation>
</message>
<message>
<source>A secret may show in {names}. Look before you score a model on this graph, or share it.</source>
<translation>{names} 中可能显示了机密。用此图给模型评分或分享之前，请先查看。</translation>
</message>
<message>
<source>A tap might now do the opposite: {change}.</source>
<translation>现在点击可能产生相反的效果：{change}。</translation>
</message>
<message>
<source>A text that must be on the last screen (optional)</source>
<translation>最后一屏上必须出现的文本（可选）</translation>
</message>
<message>
<source>A toast with this text would not have been heard. {why}</source>
<translation>即使出现过含此文字的 Toast，也无法获知。{why}</translation>
</message>
<message>
<source>A variable's name is made of letters, digits and _, such as ITEM.</source>
<translation>变量名由字母、数字和 _ 组成，例如 ITEM。</translation>
</message>
<message>
<source>A very long line is left out.</source>
<translation>已省略一行过长的内容。</translation>
</message>
<message>
<source>A word that ends in * takes any ending.</source>
<translation>以 * 结尾的词可匹配任意词尾。</translation>
</message>
<message>
<source>ANDROID_ADB_SERVER_HOST or ANDROID_ADB_SERVER_PORT is set, and is used instead of this.</source>
<translation>已设置 ANDROID_ADB_SERVER_HOST 或 ANDROID_ADB_SERVER_PORT，将优先于此处的地址。</translation>
</message>
<message>
<source>ANDROID_ADB_SERVER_PORT is {port}. Set it to a port number, or unset it.</source>
<translation>ANDROID_ADB_SERVER_PORT 的值为 {port}。请将其设为端口号，或取消设置。</translation>
</message>
<message>
<source>Accept the repair</source>
<translation>接受修复</translation>
</message>
<message>
<source>Accept this only if the app was meant to change. The rest of the file stays as it is.</source>
<translation>仅当应用的变化符合预期时才接受。文件的其余部分保持不变。</translation>
</message>
<message>
<source>Across apps</source>
<translation>跨应用</translation>
</message>
<message>
<source>Act blind in</source>
<translation>允许盲目操作</translation>
</message>
<message>
<source>Actions</source>
<comment>audit heading</comment>
<translation>操作数</translation>
</message>
<message>
<source>Actions on this screen</source>
<translation>此屏幕上的动作</translation>
</message>
<message>
<source>Actual</source>
<comment>picture</comment>
<translation>实际</translation>
</message>
<message>
<source>Add</source>
<translation>添加</translation>
</message>
<message>
<source>Add a check</source>
<translation>添加检查点</translation>
</message>
<message>
<source>Add a check wherever the result matters.</source>
<translation>在需要确认结果的地方添加检查点。</translation>
</message>
<message>
<source>Add a folder of traces</source>
<translation>添加轨迹文件夹</translation>
</message>
<message>
<source>Add a folder of traces…</source>
<translation>添加轨迹文件夹…</translation>
</message>
<message>
<source>Add a hint for the agent…</source>
<translation>给智能体一条提示…</translation>
</message>
<message>
<source>Add a model</source>
<translation>添加模型</translation>
</message>
<message>
<source>Add a model in the window, or set API_BASE, API_KEY and MODEL_NAME.</source>
<translation>请在窗口中添加模型，或设置 API_BASE、API_KEY 和 MODEL_NAME。</translation>
</message>
<message>
<source>Add a pattern such as "*".</source>
<translation>请添加一个模式，例如 "*"。</translation>
</message>
<message>
<source>Add a profile</source>
<translation>添加配置</translation>
</message>
<message>
<source>Add an assertVisible, or it passes whatever the app shows.</source>
<translation>请添加 assertVisible，否则无论应用显示什么都会通过。</translation>
</message>
<message>
<source>Add check</source>
<translation>添加检查点</translation>
</message>
<message>
<source>Add it beneath {key}, indented further than the name.</source>
<translation>请将其添加到 {key} 下方，并比该名称缩进更深。</translation>
</message>
<message>
<source>Add it to “Values for this run”, or pass --env {name}=VALUE. If it is a secret: {advice}</source>
<translation>请填入“本次运行的变量值”，或传入 --env {name}=VALUE。如果它是机密：{advice}</translation>
</message>
<message>
<source>Add this to {file}, beside any servers that it has:</source>
<translation>把下面的内容加入 {file}，与其中已有的服务器并列：</translation>
</message>
<message>
<source>Add to a graph</source>
<translation>添加到图</translation>
</message>
<message>
<source>Add {files} to the gallery</source>
<translation>将 {files} 添加到相册</translation>
</message>
<message>
<source>Add “optional: false” to let it fail.</source>
<translation>添加“optional: false”可使其判定失败。</translation>
</message>
<message>
<source>Added {n} entries.</source>
<translation>已添加 {n} 条记忆。</translation>
</message>
<message>
<source>Added {n} entry.</source>
<translation>已添加 {n} 条记忆。</translation>
</message>
<message>
<source>Address</source>
<translation>地址</translation>
</message>
<message>
<source>Address and port</source>
<translation>地址和端口</translation>
</message>
<message>
<source>Add…</source>
<translation>添加…</translation>
</message>
<message>
<source>After</source>
<comment>picture</comment>
<translation>操作后</translation>
</message>
<message>
<source>After step {number} ({step}): {crash}</source>
<translation>步骤 {number}（{step}）之后：{crash}</translation>
</message>
<message>
<source>After the last step</source>
<translation>最后一个步骤之后</translation>
</message>
<message>
<source>After the name, type an ASCII colon and a space.</source>
<translation>请在名称后输入半角冒号和一个空格。</translation>
</message>
<message>
<source>Agent</source>
<translation>智能体</translation>
</message>
<message>
<source>Agent's file</source>
<translation>智能体文件</translation>
</message>
<message>
<source>Agent's name</source>
<translation>智能体名称</translation>
</message>
<message>
<source>AgentCPM-GUI, from OpenBMB; it cannot open an app by name</source>
<translation>OpenBMB 的 AgentCPM-GUI；不能按名称打开应用</translation>
</message>
<message>
<source>Agreement, with 95% intervals</source>
<translation>一致率及 95% 置信区间</translation>
</message>
<message>
<source>Agrees</source>
<translation>一致</translation>
</message>
<message>
<source>Airplane mode would cut the connection to this phone. Use a cable.</source>
<translation>飞行模式会断开与这部手机的连接。请改用数据线。</translation>
</message>
<message>
<source>All files (*)</source>
<translation>所有文件 (*)</translation>
</message>
<message>
<source>All sessions</source>
<translation>全部会话</translation>
</message>
<message>
<source>All tasks</source>
<translation>全部任务</translation>
</message>
<message>
<source>All {count} steps matched the recording.</source>
<translation>全部 {count} 个步骤均与录制一致。</translation>
</message>
<message>
<source>Allow</source>
<translation>允许</translation>
</message>
<message>
<source>Allow it on a test phone on a network that you trust. Without it, Tapdeck uses Android's stock dump, which is slower and hears no toasts.</source>
<translation>请仅在可信网络中的测试手机上允许。不允许时，Tapdeck 使用 Android 自带的 dump，速度较慢，也无法获知 Toast。</translation>
</message>
<message>
<source>Allow risky actions on the phone without asking</source>
<translation>允许在手机上执行风险操作，不再询问</translation>
</message>
<message>
<source>Allow uiautomator2's server on {name}?</source>
<translation>允许在 {name} 上运行 uiautomator2 服务吗？</translation>
</message>
<message>
<source>Also pause for</source>
<translation>额外暂停的词</translation>
</message>
<message>
<source>Also {kind}</source>
<translation>额外的词：{kind}</translation>
</message>
<message>
<source>Altered · {state}</source>
<translation>有改动 · {state}</translation>
</message>
<message>
<source>Altered: it was not quite as asked</source>
<translation>有改动：与要求不完全一致</translation>
</message>
<message>
<source>Always allow this control in this app</source>
<translation>在此应用中始终允许此控件</translation>
</message>
<message>
<source>Always allowed</source>
<translation>始终允许</translation>
</message>
<message>
<source>Always pause in</source>
<translation>始终暂停的应用</translation>
</message>
<message>
<source>Always tap {button}</source>
<translation>总是点击{button}</translation>
</message>
<message>
<source>An adb server cannot be reached over IPv6. Give its IPv4 address or its name.</source>
<translation>无法通过 IPv6 访问 adb 服务。请提供其 IPv4 地址或主机名。</translation>
</message>
<message>
<source>Android apps (*.apk)</source>
<translation>Android 应用 (*.apk)</translation>
</message>
<message>
<source>Android has no keychain.</source>
<translation>Android 没有钥匙串。</translation>
</message>
<message>
<source>Android reports only the part of an element that shows. Use centerElement.</source>
<translation>Android 只报告元素显示出来的部分。请使用 centerElement。</translation>
</message>
<message>
<source>AndroidWorld</source>
<translation>AndroidWorld</translation>
</message>
<message>
<source>AndroidWorld cannot be loaded in {python} ({error}). Name the environment that it is installed in, in the Python field or with --python.</source>
<translation>无法在 {python} 中加载 AndroidWorld（{error}）。请在 Python 一栏或用 --python 指定安装了它的环境。</translation>
</message>
<message>
<source>AndroidWorld cannot connect to {serial} ({error}). Start the emulator with -grpc {port}, and do AndroidWorld's set-up once.</source>
<translation>AndroidWorld 无法连接 {serial}（{error}）。请用 -grpc {port} 启动模拟器，并先完成一次 AndroidWorld 的初始设置。</translation>
</message>
<message>
<source>AndroidWorld could not judge the task: {error}</source>
<translation>AndroidWorld 无法判定该任务：{error}</translation>
</message>
<message>
<source>AndroidWorld could not make the task: {error}</source>
<translation>AndroidWorld 无法生成该任务：{error}</translation>
</message>
<message>
<source>AndroidWorld could not set the task up: {error}</source>
<translation>AndroidWorld 无法初始化该任务：{error}</translation>
</message>
<message>
<source>AndroidWorld could not tear {task} down: {error}</source>
<translation>AndroidWorld 无法清理 {task}：{error}</translation>
</message>
<message>
<source>AndroidWorld resets the emulator's apps, files, messages and clock for each task.</source>
<translation>AndroidWorld 会在每个任务中重置模拟器的应用、文件、短信和时钟。</translation>
</message>
<message>
<source>AndroidWorld runs only on an emulator on this computer, and {name} is none. Choose one.</source>
<translation>AndroidWorld 只能在本机的模拟器上运行，而 {name} 不是。请选择一个模拟器。</translation>
</message>
<message>
<source>AndroidWorld's tasks, on an emulator that is set up for them. Python must have the package.</source>
<translation>AndroidWorld 的任务，在为其设置好的模拟器上运行。所选的 Python 必须装有该包。</translation>
</message>
<message>
<source>Another Tapdeck run is driving {name}. Wait for it to end, or stop it.</source>
<translation>另一个 Tapdeck 运行正在操控 {name}。请等待其结束，或将其停止。</translation>
</message>
<message>
<source>Another app declares one of its permissions. Rename it, or remove that app.</source>
<translation>它的某个权限已被其他应用声明。请重命名，或移除那个应用。</translation>
</message>
<message>
<source>Another app has one of its provider authorities. Rename it, or remove that app.</source>
<translation>它的某个 Provider authority 已被其他应用占用。请重命名，或移除那个应用。</translation>
</message>
<message>
<source>Another app.</source>
<translation>应用不同。</translation>
</message>
<message>
<source>Another direction.</source>
<translation>方向不同。</translation>
</message>
<message>
<source>Another endpoint</source>
<translation>其他接口</translation>
</message>
<message>
<source>Another key.</source>
<translation>按键不同。</translation>
</message>
<message>
<source>Another kind of action.</source>
<translation>动作类型不同。</translation>
</message>
<message>
<source>Another program has changed it since you began to edit it here.</source>
<translation>在你开始编辑之后，其他程序修改了此文件。</translation>
</message>
<message>
<source>Another program started uiautomator2's server, and only that one hears toasts. Close it.</source>
<translation>另一个程序启动了 uiautomator2 服务，只有它能获知 Toast。请关闭该程序。</translation>
</message>
<message>
<source>Another run has written to {path} meanwhile. Start again.</source>
<translation>在此期间，另一次运行写入了 {path}。请重新开始。</translation>
</message>
<message>
<source>Another run is writing to {path}. Wait for it, or choose another folder.</source>
<translation>另一次运行正在写入 {path}。请等它结束，或选择其他文件夹。</translation>
</message>
<message>
<source>Another text.</source>
<translation>文本不同。</translation>
</message>
<message>
<source>Another tool holds the UI tree of {name}.</source>
<translation>{name} 的界面树被其他工具占用。</translation>
</message>
<message>
<source>Answer</source>
<comment>noun</comment>
<translation>回答</translation>
</message>
<message>
<source>Answer</source>
<comment>verb</comment>
<translation>回答</translation>
</message>
<message>
<source>Answer (optional)</source>
<translation>回答（可选）</translation>
</message>
<message>
<source>Answer tasks</source>
<translation>问答类任务</translation>
</message>
<message>
<source>Answer with another name, with other steps, or with “skip”.</source>
<translation>请回答另一个名称、其他步骤，或“跳过”。</translation>
</message>
<message>
<source>Answered {answer}</source>
<translation>已回答{answer}</translation>
</message>
<message>
<source>Answers with no tap</source>
<translation>没有点击的回答</translation>
</message>
<message>
<source>Any age</source>
<translation>不限时间</translation>
</message>
<message>
<source>Any kind</source>
<translation>不限类型</translation>
</message>
<message>
<source>Any model, held to the five actions of the ZTE GUI-agent contest</source>
<translation>任意模型，仅限中兴 GUI 智能体大赛的五种操作</translation>
</message>
<message>
<source>Any one of the chosen screens will count.</source>
<translation>到达所选屏幕中的任意一个即可。</translation>
</message>
<message>
<source>Any phone</source>
<translation>任意手机</translation>
</message>
<message>
<source>Any result</source>
<translation>不限结果</translation>
</message>
<message>
<source>Any time</source>
<translation>不限时间</translation>
</message>
<message>
<source>Any tokens</source>
<translation>不限 Token</translation>
</message>
<message>
<source>Anywhere</source>
<translation>全局</translation>
</message>
<message>
<source>App</source>
<translation>应用</translation>
</message>
<message>
<source>App log</source>
<translation>应用日志</translation>
</message>
<message>
<source>App name or package</source>
<translation>应用名称或包名</translation>
</message>
<message>
<source>App note</source>
<translation>应用备注</translation>
</message>
<message>
<source>App: {name}</source>
<translation>应用：{name}</translation>
</message>
<message>
<source>AppSim</source>
<translation>AppSim</translation>
</message>
<message>
<source>AppSim's agents use uiautomator2. To run one, {allow}.</source>
<translation>AppSim 的智能体要使用 uiautomator2。如需运行，请{allow}。</translation>
</message>
<message>
<source>Approvals</source>
<translation>待批准</translation>
</message>
<message>
<source>Approve</source>
<translation>批准</translation>
</message>
<message>
<source>Approve, or take the next step</source>
<translation>批准，或执行下一步</translation>
</message>
<message>
<source>Approved</source>
<comment>step state</comment>
<translation>已批准</translation>
</message>
<message>
<source>Apps</source>
<translation>应用</translation>
</message>
<message>
<source>Apps, by package</source>
<translation>应用（按包名）</translation>
</message>
<message>
<source>As the agent reported it afterwards: {action}</source>
<translation>智能体事后报告的动作：{action}</translation>
</message>
<message>
<source>As the endpoint names it</source>
<translation>接口所用的模型名称</translation>
</message>
<message>
<source>As the profile says; with no runtime, the picture only</source>
<translation>按模型配置；没有运行时则只看截图</translation>
</message>
<message>
<source>As the profile “{name}”</source>
<translation>与配置“{name}”相同</translation>
</message>
<message>
<source>Ask again</source>
<translation>重新询问</translation>
</message>
<message>
<source>Ask again after an unreadable reply</source>
<translation>回复无法解析时重新询问</translation>
</message>
<message>
<source>Ask again before this</source>
<translation>恢复询问</translation>
</message>
<message>
<source>Ask for the reward</source>
<translation>获取奖励值</translation>
</message>
<message>
<source>Ask the model to read “{query}”</source>
<translation>请模型读取“{query}”</translation>
</message>
<message>
<source>Ask the model whether the screen has defects</source>
<translation>询问模型屏幕是否有缺陷</translation>
</message>
<message>
<source>Ask the model whether “{assertion}”</source>
<translation>请模型判断“{assertion}”</translation>
</message>
<message>
<source>Ask the operator “{message}”</source>
<translation>询问操作员“{message}”</translation>
</message>
<message>
<source>Ask {question}</source>
<translation>询问{question}</translation>
</message>
<message>
<source>Asked again</source>
<translation>已重新询问</translation>
</message>
<message>
<source>Asking the adb server at {address}…</source>
<translation>正在访问 {address} 上的 adb 服务器…</translation>
</message>
<message>
<source>Asking the endpoint for its models…</source>
<translation>正在向接口获取模型列表…</translation>
</message>
<message>
<source>Asking {model} to point at {count} buttons…</source>
<translation>正在让 {model} 指出 {count} 个按钮…</translation>
</message>
<message>
<source>Asking {model}…</source>
<translation>正在询问 {model}…</translation>
</message>
<message>
<source>Assisted, not a pass</source>
<translation>经人工协助，不算通过</translation>
</message>
<message>
<source>Assisted: {n}</source>
<translation>人工协助：{n}</translation>
</message>
<message>
<source>At first: {failure}</source>
<translation>起初：{failure}</translation>
</message>
<message>
<source>At most</source>
<comment>frame rate</comment>
<translation>最高帧率</translation>
</message>
<message>
<source>At the failure</source>
<translation>失败时</translation>
</message>
<message>
<source>Audit</source>
<translation>审计</translation>
</message>
<message>
<source>Audit…</source>
<translation>审计…</translation>
</message>
<message>
<source>Auto-run</source>
<translation>自动运行</translation>
</message>
<message>
<source>Auto-run</source>
<comment>step state</comment>
<translation>自动运行</translation>
</message>
<message>
<source>Auto-run and risk rules</source>
<translation>自动运行与风险规则</translation>
</message>
<message>
<source>Auto-run and risk rules…</source>
<translation>自动运行与风险规则…</translation>
</message>
<message>
<source>Auto-run its actions, and ask only before a risky one</source>
<translation>自动运行它的动作，仅在有风险的动作前询问</translation>
</message>
<message>
<source>Auto-run paused: {reason}</source>
<translation>自动运行已暂停：{reason}</translation>
</message>
<message>
<source>Auto-run waits for you before a payment, a message, a deletion and the like. Tapdeck knows their words in nine languages. Only your changes are kept here; separate them with commas.</source>
<translation>付款、发消息、删除等操作之前，自动运行会等你确认。Tapdeck 内置了九种语言的相关词语。这里只保存你的修改，请用逗号分隔。</translation>
</message>
<message>
<source>AutoGLM-Phone, from Zhipu, hosted or open</source>
<translation>智谱的 AutoGLM-Phone，托管版或开源版</translation>
</message>
<message>
<source>B</source>
<comment>audit heading</comment>
<translation>B</translation>
</message>
<message>
<source>B actions</source>
<comment>audit heading</comment>
<translation>B 操作数</translation>
</message>
<message>
<source>B less A</source>
<translation>B 减 A</translation>
</message>
<message>
<source>B model calls</source>
<comment>audit heading</comment>
<translation>B 模型调用</translation>
</message>
<message>
<source>B outcome</source>
<comment>audit heading</comment>
<translation>B 结果</translation>
</message>
<message>
<source>B reason</source>
<comment>audit heading</comment>
<translation>B 原因</translation>
</message>
<message>
<source>Back</source>
<comment>key</comment>
<translation>返回</translation>
</message>
<message>
<source>Back to the cases</source>
<translation>返回用例列表</translation>
</message>
<message>
<source>Back to the first screen</source>
<translation>回到第一个屏幕</translation>
</message>
<message>
<source>Back to the last file (Alt+Left)</source>
<translation>返回上一个文件（Alt+Left）</translation>
</message>
<message>
<source>Back to the live phone</source>
<translation>返回实时画面</translation>
</message>
<message>
<source>Backspace</source>
<comment>key</comment>
<translation>退格</translation>
</message>
<message>
<source>Banking apps, password pages and secure keyboards do that. Get past it on the phone itself.</source>
<translation>银行应用、密码页面和安全键盘都会这样。请直接在手机上完成这一步。</translation>
</message>
<message>
<source>Before</source>
<comment>picture</comment>
<translation>操作前</translation>
</message>
<message>
<source>Before it, {change}.</source>
<translation>在此之前，{change}。</translation>
</message>
<message>
<source>Before step {number}, {title}</source>
<translation>步骤 {number}（{title}）之前</translation>
</message>
<message>
<source>Before step {number}: {difference}.</source>
<translation>步骤 {number} 之前：{difference}。</translation>
</message>
<message>
<source>Benchmark runs</source>
<translation>基准测试运行记录</translation>
</message>
<message>
<source>Benchmarks</source>
<translation>基准测试</translation>
</message>
<message>
<source>Benchmarks, Graphs, Memory</source>
<translation>基准测试、屏幕图、记忆</translation>
</message>
<message>
<source>Beside</source>
<comment>element</comment>
<translation>相邻文本</translation>
</message>
<message>
<source>Beside the graph</source>
<translation>与图文件在同一位置</translation>
</message>
<message>
<source>Beside the samples</source>
<translation>在样本文件旁边</translation>
</message>
<message>
<source>Best selector</source>
<translation>最佳选择器</translation>
</message>
<message>
<source>Better in B</source>
<translation>B 中更好</translation>
</message>
<message>
<source>Bit rate</source>
<translation>码率</translation>
</message>
<message>
<source>Blocked action</source>
<comment>audit heading</comment>
<translation>受阻操作</translation>
</message>
<message>
<source>Both ran the frozen list {hash}.</source>
<translation>两次运行都使用了冻结列表 {hash}。</translation>
</message>
<message>
<source>Bounds</source>
<comment>element</comment>
<translation>边界</translation>
</message>
<message>
<source>Boxes</source>
<translation>目标框格式</translation>
</message>
<message>
<source>Boxes are written as one of {forms}.</source>
<translation>目标框格式应为以下之一：{forms}。</translation>
</message>
<message>
<source>Broken</source>
<translation>已损坏</translation>
</message>
<message>
<source>Broken off</source>
<translation>已中断</translation>
</message>
<message>
<source>Broken: {n}</source>
<translation>已损坏：{n}</translation>
</message>
<message>
<source>Browse…</source>
<translation>浏览…</translation>
</message>
<message>
<source>Build</source>
<translation>生成</translation>
</message>
<message>
<source>Building the graph…</source>
<translation>正在生成图…</translation>
</message>
<message>
<source>Bundle for a developer…</source>
<translation>给开发者的证据包…</translation>
</message>
<message>
<source>Bundles (*.zip)</source>
<translation>证据包 (*.zip)</translation>
</message>
<message>
<source>By a person</source>
<translation>由人决定</translation>
</message>
<message>
<source>By a replay</source>
<translation>由回放决定</translation>
</message>
<message>
<source>By auto-run</source>
<translation>由自动运行决定</translation>
</message>
<message>
<source>By hand</source>
<translation>手动操作</translation>
</message>
<message>
<source>By hand: {names}</source>
<translation>手动：{names}</translation>
</message>
<message>
<source>CSV (*.csv)</source>
<translation>CSV 文件 (*.csv)</translation>
</message>
<message>
<source>Calibrate</source>
<translation>校准</translation>
</message>
<message>
<source>Calibrate…</source>
<translation>校准…</translation>
</message>
<message>
<source>Calls without usage</source>
<comment>audit heading</comment>
<translation>未报告用量的调用</translation>
</message>
<message>
<source>Camera</source>
<translation>相机键</translation>
</message>
<message>
<source>Cancel</source>
<translation>取消</translation>
</message>
<message>
<source>Cannot be read</source>
<translation>无法读取</translation>
</message>
<message>
<source>Cannot connect to {serial} ({cause}). Check the address and the port on the phone's “Wireless debugging” page. The port changes each time that is switched on.</source>
<translation>无法连接 {serial}（{cause}）。请核对手机“无线调试”页面上的地址和端口。每次开启无线调试，端口都会变化。</translation>
</message>
<message>
<source>Cannot lock {name} ({error}). Check the temporary folder.</source>
<translation>无法锁定 {name}（{error}）。请检查临时文件夹。</translation>
</message>
<message>
<source>Cannot read {path} ({error})</source>
<translation>无法读取 {path}（{error}）</translation>
</message>
<message>
<source>Cannot remove {path} ({error}).</source>
<translation>无法移除 {path}（{error}）。</translation>
</message>
<message>
<source>Cannot save {path} ({error}). Check its folder and the free space.</source>
<translation>无法保存 {path}（{error}）。请检查所在文件夹和剩余空间。</translation>
</message>
<message>
<source>Cannot start {path} ({error}). Name another Python in the Python field or with --python.</source>
<translation>无法启动 {path}（{error}）。请在“Python”一栏或用 --python 指定另一个 Python。</translation>
</message>
<message>
<source>Cannot use the log {path} ({error}). Check the free space and the permissions.</source>
<translation>无法使用日志 {path}（{error}）。请检查可用空间和权限。</translation>
</message>
<message>
<source>Cannot use {folder} as the data folder ({error}). Set TAPDECK_HOME to a folder you can write to.</source>
<translation>无法将 {folder} 用作数据文件夹（{error}）。请将 TAPDECK_HOME 设为可写入的文件夹。</translation>
</message>
<message>
<source>Cannot use {phone}</source>
<translation>无法使用 {phone}</translation>
</message>
<message>
<source>Cannot write {path} ({error}). Check its folder and the free space.</source>
<translation>无法写入 {path}（{error}）。请检查所在文件夹和剩余空间。</translation>
</message>
<message>
<source>Cannot write {path} ({error}). Choose another folder.</source>
<translation>无法写入 {path}（{error}）。请选择其他文件夹。</translation>
</message>
<message>
<source>Cannot write {path} ({error}). If it is open in another program, close it. Otherwise check that it is not read-only.</source>
<translation>无法写入 {path}（{error}）。如果它在其他程序中打开，请先关闭；否则请确认它不是只读的。</translation>
</message>
<message>
<source>Cannot write {path} ({error}). Its path is too long for Windows. Use a shorter one.</source>
<translation>无法写入 {path}（{error}）。该路径对 Windows 来说过长，请使用较短的路径。</translation>
</message>
<message>
<source>Capabilities</source>
<translation>能力</translation>
</message>
<message>
<source>Capability</source>
<translation>能力</translation>
</message>
<message>
<source>Case</source>
<translation>用例</translation>
</message>
<message>
<source>Case accuracy</source>
<translation>用例准确率</translation>
</message>
<message>
<source>Case: {title}</source>
<translation>用例：{title}</translation>
</message>
<message>
<source>Cases</source>
<translation>用例</translation>
</message>
<message>
<source>Cases in all</source>
<translation>用例总数</translation>
</message>
<message>
<source>Cases passed</source>
<translation>通过的用例</translation>
</message>
<message>
<source>Certificates</source>
<translation>证书</translation>
</message>
<message>
<source>Change</source>
<translation>变化</translation>
</message>
<message>
<source>Change</source>
<comment>audit heading</comment>
<translation>变化</translation>
</message>
<message>
<source>Changed action</source>
<comment>audit heading</comment>
<translation>已改变操作</translation>
</message>
<message>
<source>Change…</source>
<translation>更改…</translation>
</message>
<message>
<source>Check added</source>
<translation>已添加检查点</translation>
</message>
<message>
<source>Check again</source>
<translation>重新检查</translation>
</message>
<message>
<source>Check again when the run has ended.</source>
<translation>请在运行结束后重新检查。</translation>
</message>
<message>
<source>Check enabled or disabled</source>
<translation>检查是否可用</translation>
</message>
<message>
<source>Check its address, that its server is running, and any proxy or VPN.</source>
<translation>请检查其地址、服务是否在运行，以及代理或 VPN。</translation>
</message>
<message>
<source>Check its permissions and the free space, or set TAPDECK_HOME to another folder.</source>
<translation>请检查其权限和剩余空间，或将 TAPDECK_HOME 设为其他文件夹。</translation>
</message>
<message>
<source>Check its text</source>
<translation>检查其文字</translation>
</message>
<message>
<source>Check on or off</source>
<translation>检查开关状态</translation>
</message>
<message>
<source>Check that dark mode is off</source>
<translation>检查深色模式已关闭</translation>
</message>
<message>
<source>Check that dark mode is on</source>
<translation>检查深色模式已开启</translation>
</message>
<message>
<source>Check that it is a vision model. One that only writes actions may be fine: use Test in Models.</source>
<translation>请确认它是视觉模型。只输出操作的模型也可能没问题：请在“模型”中使用“测试”。</translation>
</message>
<message>
<source>Check that it is gone</source>
<translation>检查它已消失</translation>
</message>
<message>
<source>Check that it is the right file, or split it up.</source>
<translation>请确认文件无误，或将其拆分。</translation>
</message>
<message>
<source>Check that it is the right file.</source>
<translation>请确认文件是否选对。</translation>
</message>
<message>
<source>Check that it is visible</source>
<translation>检查它可见</translation>
</message>
<message>
<source>Check that the build suits this phone, and that it allows installs by USB.</source>
<translation>请确认该构建适用于这部手机，且手机允许通过 USB 安装。</translation>
</message>
<message>
<source>Check that the build suits this phone.</source>
<translation>请确认该构建适用于这部手机。</translation>
</message>
<message>
<source>Check that the key may use this model.</source>
<translation>请确认该密钥有权使用此模型。</translation>
</message>
<message>
<source>Check that {condition} is true</source>
<translation>检查 {condition} 为真</translation>
</message>
<message>
<source>Check that {element} is not visible</source>
<translation>检查{element}不可见</translation>
</message>
<message>
<source>Check that {element} is visible</source>
<translation>检查{element}可见</translation>
</message>
<message>
<source>Check the address, and that the server is running.</source>
<translation>请检查地址，并确认服务器正在运行。</translation>
</message>
<message>
<source>Check the address, the model's name and the account's credit.</source>
<translation>请检查地址、模型名称和账户余额。</translation>
</message>
<message>
<source>Check the address, the proxy and the certificate file.</source>
<translation>请检查地址、代理和证书文件。</translation>
</message>
<message>
<source>Check the answer</source>
<translation>检查回答</translation>
</message>
<message>
<source>Check the indentation and quotes.</source>
<translation>请检查缩进和引号。</translation>
</message>
<message>
<source>Check the indentation, and put a text that holds a colon in quotes.</source>
<translation>请检查缩进，并给含冒号的文本加上引号。</translation>
</message>
<message>
<source>Check the last screen</source>
<translation>检查最后的屏幕</translation>
</message>
<message>
<source>Check the model's name in the profile.</source>
<translation>请检查配置中的模型名称。</translation>
</message>
<message>
<source>Check the model's name, and that the address ends in the API's base path, usually /v1.</source>
<translation>请检查模型名称，并确认地址以 API 的基础路径（通常是 /v1）结尾。</translation>
</message>
<message>
<source>Check the model's name, and that the model takes pictures.</source>
<translation>请检查模型名称，并确认该模型支持图片输入。</translation>
</message>
<message>
<source>Check the path and its permissions.</source>
<translation>请检查路径及其权限。</translation>
</message>
<message>
<source>Check the path.</source>
<translation>请检查路径。</translation>
</message>
<message>
<source>Check the profile's key.</source>
<translation>请检查配置中的密钥。</translation>
</message>
<message>
<source>Check the screen against {path}</source>
<translation>将屏幕与 {path} 比对</translation>
</message>
<message>
<source>Check the setup</source>
<translation>检查环境</translation>
</message>
<message>
<source>Check the setup…</source>
<translation>检查环境…</translation>
</message>
<message>
<source>Checking adb, the phones, the model and this computer…</source>
<translation>正在检查 adb、手机、模型和本机…</translation>
</message>
<message>
<source>Checkout</source>
<translation>源码目录</translation>
</message>
<message>
<source>Choose a file that Tapdeck's memory was exported to.</source>
<translation>请选择从 Tapdeck 记忆导出的文件。</translation>
</message>
<message>
<source>Choose a folder of screenshots with a query.txt</source>
<translation>选择包含 query.txt 的截图文件夹</translation>
</message>
<message>
<source>Choose a folder.</source>
<translation>请选择文件夹。</translation>
</message>
<message>
<source>Choose a graph's file, or a contest case's ref.json</source>
<translation>选择图文件，或比赛用例的 ref.json</translation>
</message>
<message>
<source>Choose a screen that the task must reach, and mark it.</source>
<translation>选择任务必须到达的屏幕，然后标记。</translation>
</message>
<message>
<source>Choose a table of pairs, or MobilePilot's runs.jsonl</source>
<translation>选择配对结果表，或 MobilePilot 的 runs.jsonl</translation>
</message>
<message>
<source>Choose a vision model. On your own server, load the model's vision part too.</source>
<translation>请选择视觉模型。如果是自建服务，请同时加载模型的视觉部分。</translation>
</message>
<message>
<source>Choose an action</source>
<translation>选择操作</translation>
</message>
<message>
<source>Choose another from the endpoint's list, in Models.</source>
<translation>请在“模型”中从接口的列表里另选一个。</translation>
</message>
<message>
<source>Choose at least one phone.</source>
<translation>请至少选择一部手机。</translation>
</message>
<message>
<source>Choose from {choices}</source>
<translation>可选值：{choices}</translation>
</message>
<message>
<source>Choose one from its list, such as {names}.</source>
<translation>请从它的列表中选择，例如 {names}。</translation>
</message>
<message>
<source>Choose some of one screen's pictures, but not all of them.</source>
<translation>请选择同一屏幕的部分图片，但不能全选。</translation>
</message>
<message>
<source>Choose the agent's .py file.</source>
<translation>请选择智能体的 .py 文件。</translation>
</message>
<message>
<source>Choose the app to explore.</source>
<translation>请选择要探索的应用。</translation>
</message>
<message>
<source>Choose the contest's agent_base.py</source>
<translation>选择比赛的 agent_base.py</translation>
</message>
<message>
<source>Choose the dialect that suits the model you name.</source>
<translation>请选择与所填模型匹配的方言。</translation>
</message>
<message>
<source>Choose the folder of the graph's pictures</source>
<translation>选择图的截图所在的文件夹</translation>
</message>
<message>
<source>Choose the scrcpy server file</source>
<translation>选择 scrcpy 服务端文件</translation>
</message>
<message>
<source>Choose the scrcpy server file…</source>
<translation>选择 scrcpy 服务端文件…</translation>
</message>
<message>
<source>Choose…</source>
<translation>选择…</translation>
</message>
<message>
<source>Choosing a subgoal…</source>
<translation>正在选择子目标…</translation>
</message>
<message>
<source>Chosen and rejected pairs, from corrections (DPO)</source>
<translation>取自纠正的优选与拒绝回复对（DPO）</translation>
</message>
<message>
<source>Chosen instead: {action}</source>
<translation>改为：{action}</translation>
</message>
<message>
<source>Claim</source>
<comment>audit heading</comment>
<translation>完成声明</translation>
</message>
<message>
<source>Class</source>
<comment>element</comment>
<translation>类名</translation>
</message>
<message>
<source>Clear</source>
<translation>清空</translation>
</message>
<message>
<source>Clear the data of {appId}</source>
<translation>清除 {appId} 的数据</translation>
</message>
<message>
<source>Clear the data of {app}</source>
<translation>清除 {app} 的数据</translation>
</message>
<message>
<source>Clear the field and type {text}</source>
<translation>清空后输入{text}</translation>
</message>
<message>
<source>Clear the field and type {text} and submit</source>
<translation>清空后输入{text}并提交</translation>
</message>
<message>
<source>Clear the field first</source>
<translation>先清空输入框</translation>
</message>
<message>
<source>Clear the keychain</source>
<translation>清除钥匙串</translation>
</message>
<message>
<source>Clear the phone's log</source>
<translation>清除手机日志</translation>
</message>
<message>
<source>Cleared and read back.</source>
<translation>已清空，并已回读。</translation>
</message>
<message>
<source>Cleared; not read back.</source>
<translation>已清空，未回读。</translation>
</message>
<message>
<source>Click a screen to see it. Ctrl+click another to compare or merge them. The wheel zooms.</source>
<translation>单击屏幕即可查看。按住 Ctrl 单击另一个屏幕可比较或合并。滚轮用于缩放。</translation>
</message>
<message>
<source>Click an element on the phone</source>
<translation>请点击手机上的元素</translation>
</message>
<message>
<source>Click one on the mirror or in the tree</source>
<translation>在投屏或界面树中点击一个元素</translation>
</message>
<message>
<source>Click what must be on the screen</source>
<translation>点击屏幕上必须出现的内容</translation>
</message>
<message>
<source>Client</source>
<translation>客户端</translation>
</message>
<message>
<source>Close</source>
<translation>关闭</translation>
</message>
<message>
<source>Close Appium, Maestro or any other automation tool. If none is open, restart the phone.</source>
<translation>请关闭 Appium、Maestro 或其他自动化工具。如果都没有打开，请重启手机。</translation>
</message>
<message>
<source>Close phone assistants and other programs that bring their own adb. Then plug the phone straight into the computer, with another cable if you have one. On Windows, install its maker's USB driver.</source>
<translation>请关闭手机助手等自带 adb 的程序，然后将手机直接插到电脑上，有条件的话换一根数据线。在 Windows 上，请安装手机厂商的 USB 驱动程序。</translation>
</message>
<message>
<source>Close the quotation mark.</source>
<translation>请补上结束引号。</translation>
</message>
<message>
<source>Close this folder</source>
<translation>关闭此文件夹</translation>
</message>
<message>
<source>Close this phone</source>
<translation>关闭这部手机</translation>
</message>
<message>
<source>Close this pop-up with it</source>
<translation>用它关闭此弹窗</translation>
</message>
<message>
<source>Close without saving?</source>
<translation>不保存就关闭？</translation>
</message>
<message>
<source>ColorBench has no such action</source>
<translation>ColorBench 没有这个动作</translation>
</message>
<message>
<source>Combinations</source>
<translation>参数组合数</translation>
</message>
<message>
<source>Commands</source>
<translation>命令</translation>
</message>
<message>
<source>Compare</source>
<translation>对比</translation>
</message>
<message>
<source>Compare pairs…</source>
<translation>对比配对结果…</translation>
</message>
<message>
<source>Compare screens</source>
<translation>对比屏幕</translation>
</message>
<message>
<source>Compared with</source>
<translation>对比对象</translation>
</message>
<message>
<source>Comparison</source>
<translation>对比</translation>
</message>
<message>
<source>Completion rate</source>
<translation>完成率</translation>
</message>
<message>
<source>Config</source>
<translation>配置文件</translation>
</message>
<message>
<source>Configuration</source>
<translation>配置</translation>
</message>
<message>
<source>Connect</source>
<translation>连接</translation>
</message>
<message>
<source>Connect a coding agent</source>
<translation>连接编程智能体</translation>
</message>
<message>
<source>Connect a coding agent…</source>
<translation>连接编程智能体…</translation>
</message>
<message>
<source>Connect a phone</source>
<translation>连接手机</translation>
</message>
<message>
<source>Connect a phone…</source>
<translation>连接手机…</translation>
</message>
<message>
<source>Connecting to {address}…</source>
<translation>正在连接 {address}…</translation>
</message>
<message>
<source>Connecting to {phone}…</source>
<translation>正在连接 {phone}…</translation>
</message>
<message>
<source>Connecting…</source>
<translation>正在连接…</translation>
</message>
<message>
<source>Connect…</source>
<translation>连接…</translation>
</message>
<message>
<source>Contest cases</source>
<translation>比赛用例</translation>
</message>
<message>
<source>Contest cases…</source>
<translation>比赛用例…</translation>
</message>
<message>
<source>Contest submission…</source>
<translation>比赛提交包…</translation>
</message>
<message>
<source>Continue</source>
<translation>继续</translation>
</message>
<message>
<source>Contradicted by the evidence</source>
<translation>与证据矛盾</translation>
</message>
<message>
<source>Controls that left the app: {n}.</source>
<translation>离开了应用的控件：{n} 个。</translation>
</message>
<message>
<source>Conversations, one for each step (SFT)</source>
<translation>对话，每步一条（SFT）</translation>
</message>
<message>
<source>Coordinates</source>
<translation>坐标系</translation>
</message>
<message>
<source>Copied {text}.</source>
<translation>已复制{text}。</translation>
</message>
<message>
<source>Copied. Paste it there, and start the client again.</source>
<translation>已复制。请粘贴到该文件中，然后重新启动客户端。</translation>
</message>
<message>
<source>Copy</source>
<translation>复制</translation>
</message>
<message>
<source>Copy it again, with nothing around it.</source>
<translation>请重新复制，前后不要带任何多余内容。</translation>
</message>
<message>
<source>Copy its text</source>
<translation>复制其文字</translation>
</message>
<message>
<source>Copy steps to reproduce</source>
<translation>复制复现步骤</translation>
</message>
<message>
<source>Copy the key again from the provider, and check that it may use this model.</source>
<translation>请从服务商处重新复制密钥，并确认它有权使用此模型。</translation>
</message>
<message>
<source>Copy the tap</source>
<translation>复制点击命令</translation>
</message>
<message>
<source>Copy {element}</source>
<translation>复制{element}</translation>
</message>
<message>
<source>Copy “{text}”</source>
<translation>复制“{text}”</translation>
</message>
<message>
<source>Copying</source>
<translation>复制</translation>
</message>
<message>
<source>Correct it, and check again.</source>
<translation>请更正后重新检查。</translation>
</message>
<message>
<source>Correct it.</source>
<translation>请修正。</translation>
</message>
<message>
<source>Correct the file, or move it away to start afresh.</source>
<translation>请修正该文件，或将其移走以重新开始。</translation>
</message>
<message>
<source>Correct the value.</source>
<translation>请更正该值。</translation>
</message>
<message>
<source>Corrected by the operator.</source>
<translation>已由操作员更正。</translation>
</message>
<message>
<source>Corrected from memory</source>
<translation>已按记忆纠正</translation>
</message>
<message>
<source>Correction</source>
<translation>纠正</translation>
</message>
<message>
<source>Corrections</source>
<translation>纠正情况</translation>
</message>
<message>
<source>Cost</source>
<translation>费用</translation>
</message>
<message>
<source>Cost</source>
<comment>audit heading</comment>
<translation>费用</translation>
</message>
<message>
<source>Could not run</source>
<translation>无法运行</translation>
</message>
<message>
<source>Cross-app tasks</source>
<translation>跨应用任务</translation>
</message>
<message>
<source>Currency</source>
<translation>货币</translation>
</message>
<message>
<source>Dark</source>
<translation>深色</translation>
</message>
<message>
<source>Dark mode follows a schedule on this phone. Use setDarkMode first.</source>
<translation>这部手机的深色模式按时间自动切换。请先使用 setDarkMode。</translation>
</message>
<message>
<source>Dark mode is off.</source>
<translation>深色模式已关闭。</translation>
</message>
<message>
<source>Dark mode is on.</source>
<translation>深色模式已开启。</translation>
</message>
<message>
<source>Data table</source>
<translation>数据表</translation>
</message>
<message>
<source>Deadline</source>
<translation>超时时间</translation>
</message>
<message>
<source>Delete</source>
<translation>删除</translation>
</message>
<message>
<source>Delete</source>
<comment>key</comment>
<translation>删除</translation>
</message>
<message>
<source>Delete in bulk…</source>
<translation>批量删除…</translation>
</message>
<message>
<source>Delete sessions</source>
<translation>删除会话</translation>
</message>
<message>
<source>Delete the suite run</source>
<translation>删除套件运行</translation>
</message>
<message>
<source>Delete this suite run?</source>
<translation>删除这次套件运行？</translation>
</message>
<message>
<source>Delete {instruction}?</source>
<translation>删除{instruction}？</translation>
</message>
<message>
<source>Delete {name}?</source>
<translation>删除 {name}？</translation>
</message>
<message>
<source>Delete {n} sessions?</source>
<translation>删除 {n} 个会话？</translation>
</message>
<message>
<source>Deleted {n} session.</source>
<translation>已删除 {n} 个会话。</translation>
</message>
<message>
<source>Deleted {n} sessions.</source>
<translation>已删除 {n} 个会话。</translation>
</message>
<message>
<source>Delete…</source>
<translation>删除…</translation>
</message>
<message>
<source>Depth, at most</source>
<translation>最大深度</translation>
</message>
<message>
<source>Described</source>
<comment>element</comment>
<translation>描述</translation>
</message>
<message>
<source>Dialect</source>
<translation>方言</translation>
</message>
<message>
<source>Did you mean {name}?</source>
<translation>是否想写 {name}？</translation>
</message>
<message>
<source>Difference</source>
<translation>差值</translation>
</message>
<message>
<source>Differs</source>
<translation>不一致</translation>
</message>
<message>
<source>Difficulty: {name}</source>
<translation>难度：{name}</translation>
</message>
<message>
<source>Discard my changes</source>
<translation>放弃我的修改</translation>
</message>
<message>
<source>Disconnect and forget</source>
<translation>断开并移除</translation>
</message>
<message>
<source>Disconnecting {serial}…</source>
<translation>正在断开 {serial}…</translation>
</message>
<message>
<source>Dismiss</source>
<comment>notice</comment>
<translation>关闭提示</translation>
</message>
<message>
<source>Do not pause for</source>
<translation>不暂停的词</translation>
</message>
<message>
<source>Done</source>
<translation>完成</translation>
</message>
<message>
<source>Done</source>
<comment>first step</comment>
<translation>已完成</translation>
</message>
<message>
<source>Done</source>
<comment>step title</comment>
<translation>完成</translation>
</message>
<message>
<source>Done by hand</source>
<translation>手动完成</translation>
</message>
<message>
<source>Done: {answer}</source>
<translation>完成：{answer}</translation>
</message>
<message>
<source>Double tap</source>
<translation>双击</translation>
</message>
<message>
<source>Double tap at {x}, {y}</source>
<translation>双击 ({x}, {y})</translation>
</message>
<message>
<source>Double tap {element}</source>
<translation>双击{element}</translation>
</message>
<message>
<source>Double tap {target}</source>
<translation>双击{target}</translation>
</message>
<message>
<source>Down</source>
<comment>key</comment>
<translation>下</translation>
</message>
<message>
<source>Drag</source>
<translation>拖动</translation>
</message>
<message>
<source>Drag at {x}, {y} down</source>
<translation>从 ({x}, {y}) 向下拖动</translation>
</message>
<message>
<source>Drag at {x}, {y} left</source>
<translation>从 ({x}, {y}) 向左拖动</translation>
</message>
<message>
<source>Drag at {x}, {y} right</source>
<translation>从 ({x}, {y}) 向右拖动</translation>
</message>
<message>
<source>Drag at {x}, {y} up</source>
<translation>从 ({x}, {y}) 向上拖动</translation>
</message>
<message>
<source>Drag {name}</source>
<translation>拖动{name}</translation>
</message>
<message>
<source>Drag {target} down</source>
<translation>向下拖动{target}</translation>
</message>
<message>
<source>Drag {target} left</source>
<translation>向左拖动{target}</translation>
</message>
<message>
<source>Drag {target} right</source>
<translation>向右拖动{target}</translation>
</message>
<message>
<source>Drag {target} up</source>
<translation>向上拖动{target}</translation>
</message>
<message>
<source>Driven by {name}</source>
<translation>由 {name} 操作</translation>
</message>
<message>
<source>Duplicate</source>
<translation>创建副本</translation>
</message>
<message>
<source>Duplicate…</source>
<translation>创建副本…</translation>
</message>
<message>
<source>Each session becomes a folder of screenshots with a ref.json, for the ZTE contest's runner.</source>
<translation>每个会话导出为一个含 ref.json 的截图文件夹，供中兴比赛的评测程序使用。</translation>
</message>
<message>
<source>Each task clears the phone's log and its app's data ({apps}), and runs the checkout's code.</source>
<translation>每个任务都会清除手机日志和对应应用的数据（{apps}），并运行代码仓库中的代码。</translation>
</message>
<message>
<source>Each trajectory begins at the app's first screen.</source>
<translation>每条轨迹都从应用的首屏开始。</translation>
</message>
<message>
<source>Earlier instructions</source>
<translation>以前的指令</translation>
</message>
<message>
<source>Earlier run</source>
<translation>较早的运行</translation>
</message>
<message>
<source>Earlier run: {facts}</source>
<translation>较早的运行：{facts}</translation>
</message>
<message>
<source>Edit memory</source>
<translation>编辑记忆</translation>
</message>
<message>
<source>Edit the case</source>
<translation>编辑用例</translation>
</message>
<message>
<source>Edited</source>
<translation>已编辑</translation>
</message>
<message>
<source>Edited</source>
<comment>step state</comment>
<translation>已编辑</translation>
</message>
<message>
<source>Edited, was {name}</source>
<translation>已编辑，原为{name}</translation>
</message>
<message>
<source>Edited, was: {action}</source>
<translation>已编辑，原为：{action}</translation>
</message>
<message>
<source>Edit…</source>
<translation>编辑…</translation>
</message>
<message>
<source>Effect</source>
<translation>效果</translation>
</message>
<message>
<source>Element</source>
<translation>元素</translation>
</message>
<message>
<source>End a run after</source>
<translation>单次运行上限</translation>
</message>
<message>
<source>End by checking</source>
<translation>结束时检查</translation>
</message>
<message>
<source>Enter</source>
<comment>key</comment>
<translation>回车</translation>
</message>
<message>
<source>Enter in {name} looks like {kind}.</source>
<translation>在{name}中按回车可能涉及{kind}。</translation>
</message>
<message>
<source>Erase text</source>
<translation>删除文本</translation>
</message>
<message>
<source>Erase the app's data at each start</source>
<translation>每次启动时清除应用数据</translation>
</message>
<message>
<source>Erase the app's data before each run</source>
<translation>每次运行前清除应用数据</translation>
</message>
<message>
<source>Erased and read back.</source>
<translation>已删除，并已回读。</translation>
</message>
<message>
<source>Erased; not read back.</source>
<translation>已删除，未回读。</translation>
</message>
<message>
<source>Evaluate {script}</source>
<translation>计算 {script}</translation>
</message>
<message>
<source>Every case</source>
<translation>所有用例</translation>
</message>
<message>
<source>Every case of suite run {id} passed, so there is nothing to rerun.</source>
<translation>套件运行 {id} 的所有用例都已通过，无需重跑。</translation>
</message>
<message>
<source>Every event…</source>
<translation>全部事件…</translation>
</message>
<message>
<source>Every phone is already live.</source>
<translation>所有手机都已打开。</translation>
</message>
<message>
<source>Every run is logged here, to step through or to replay with no model.</source>
<translation>每次运行都会记录在这里，可逐步查看，也可不用模型回放。</translation>
</message>
<message>
<source>Every step has been carried out.</source>
<translation>所有步骤均已执行。</translation>
</message>
<message>
<source>Everything that was checked works.</source>
<translation>所有检查项均正常。</translation>
</message>
<message>
<source>Execute and run</source>
<translation>执行代码并运行</translation>
</message>
<message>
<source>Executed</source>
<comment>audit heading</comment>
<translation>已执行</translation>
</message>
<message>
<source>Expected</source>
<comment>picture</comment>
<translation>预期</translation>
</message>
<message>
<source>Expected it to be true, and it is {value}.</source>
<translation>预期为真，实际为 {value}。</translation>
</message>
<message>
<source>Expected no {element}, and it is on the screen.</source>
<translation>预期不出现{element}，但它在屏幕上。</translation>
</message>
<message>
<source>Expected no {element}, and the picture shows {text}, which is too close to tell apart.</source>
<translation>预期没有 {element}，但画面中有 {text}，两者过于接近，无法区分。</translation>
</message>
<message>
<source>Expected {element}, and it is not on the screen.</source>
<translation>预期出现{element}，但它不在屏幕上。</translation>
</message>
<message>
<source>Expected {element}, and it is not on the screen. Nearest: {nearest}.</source>
<translation>预期出现{element}，但它不在屏幕上。最接近的是：{nearest}。</translation>
</message>
<message>
<source>Expected {expected} pixels, and the screen gives {actual}. Use the same kind of phone.</source>
<translation>预期为 {expected} 像素，但屏幕为 {actual}。请使用同型号的手机。</translation>
</message>
<message>
<source>Explorations</source>
<translation>探索</translation>
</message>
<message>
<source>Explore</source>
<translation>探索</translation>
</message>
<message>
<source>Explore an app</source>
<translation>探索应用</translation>
</message>
<message>
<source>Explore an app…</source>
<translation>探索应用…</translation>
</message>
<message>
<source>Explore {app}</source>
<translation>探索 {app}</translation>
</message>
<message>
<source>Export</source>
<translation>导出</translation>
</message>
<message>
<source>Export contest cases</source>
<translation>导出比赛用例</translation>
</message>
<message>
<source>Export every event</source>
<translation>导出全部事件</translation>
</message>
<message>
<source>Export memory</source>
<translation>导出记忆</translation>
</message>
<message>
<source>Export training data</source>
<translation>导出训练数据</translation>
</message>
<message>
<source>Exporting…</source>
<translation>正在导出…</translation>
</message>
<message>
<source>Export…</source>
<translation>导出…</translation>
</message>
<message>
<source>Extra fields</source>
<translation>附加字段</translation>
</message>
<message>
<source>Extract a sub-flow</source>
<translation>提取子流程</translation>
</message>
<message>
<source>Extract a sub-flow…</source>
<translation>提取子流程…</translation>
</message>
<message>
<source>Extract the answer with {model}</source>
<translation>用 {model} 提取答案</translation>
</message>
<message>
<source>F12, or Ctrl and a click, opens {name}.</source>
<translation>按 F12 或按住 Ctrl 点击可打开 {name}。</translation>
</message>
<message>
<source>Failed</source>
<translation>失败</translation>
</message>
<message>
<source>Failed requests</source>
<comment>audit heading</comment>
<translation>失败的请求</translation>
</message>
<message>
<source>Failed: {n}</source>
<translation>失败：{n}</translation>
</message>
<message>
<source>False</source>
<comment>audit</comment>
<translation>否</translation>
</message>
<message>
<source>Fault</source>
<translation>故障</translation>
</message>
<message>
<source>Faults: {n}</source>
<translation>故障：{n}</translation>
</message>
<message>
<source>Field holds</source>
<translation>输入框内容</translation>
</message>
<message>
<source>Figure</source>
<comment>audit heading</comment>
<translation>指标</translation>
</message>
<message>
<source>Figures</source>
<translation>统计数据</translation>
</message>
<message>
<source>File</source>
<translation>文件</translation>
</message>
<message>
<source>Fill in the field “{name}”.</source>
<translation>请填写“{name}”一栏。</translation>
</message>
<message>
<source>Fill this in, or choose a ready profile under Add.</source>
<translation>请填写此表单，或在“添加”中选择现成的配置。</translation>
</message>
<message>
<source>Filter</source>
<translation>筛选</translation>
</message>
<message>
<source>Filter by name or tag</source>
<translation>按名称或标签筛选</translation>
</message>
<message>
<source>Filtering</source>
<translation>筛选</translation>
</message>
<message>
<source>Finding</source>
<translation>查找</translation>
</message>
<message>
<source>Finding the next step…</source>
<translation>正在确定下一步…</translation>
</message>
<message>
<source>Findings</source>
<translation>检查结果</translation>
</message>
<message>
<source>Finish recording</source>
<translation>完成录制</translation>
</message>
<message>
<source>First</source>
<translation>起点</translation>
</message>
<message>
<source>First result</source>
<translation>首次结果</translation>
</message>
<message>
<source>First screen</source>
<translation>起始屏幕</translation>
</message>
<message>
<source>First task, from 0</source>
<translation>起始任务（从 0 起）</translation>
</message>
<message>
<source>Fixed</source>
<translation>已修复</translation>
</message>
<message>
<source>Flaky</source>
<translation>不稳定</translation>
</message>
<message>
<source>Flatten them.</source>
<translation>请减少嵌套层级。</translation>
</message>
<message>
<source>Flow that reproduces it…</source>
<translation>用于复现的流程…</translation>
</message>
<message>
<source>Flows (*.yaml *.yml)</source>
<translation>流程 (*.yaml *.yml)</translation>
</message>
<message>
<source>Flows (*.yaml)</source>
<translation>流程 (*.yaml)</translation>
</message>
<message>
<source>Folder</source>
<translation>文件夹</translation>
</message>
<message>
<source>Folder for its cases</source>
<translation>用例文件夹</translation>
</message>
<message>
<source>Folder of cases</source>
<translation>用例文件夹</translation>
</message>
<message>
<source>Follow the last run up, or begin a new task</source>
<translation>接着上一次运行继续说，或开始新任务</translation>
</message>
<message>
<source>Following</source>
<translation>关注</translation>
</message>
<message>
<source>For LLaMA-Factory, in a dialect's own prompt, syntax and coordinates. Secrets are left out.</source>
<translation>供 LLaMA-Factory 使用，采用方言自己的提示词、语法和坐标。机密不会导出。</translation>
</message>
<message>
<source>For Qwen2.5-VL, change the dialect: it answers in pixels.</source>
<translation>使用 Qwen2.5-VL 时请更换方言：它以像素坐标作答。</translation>
</message>
<message>
<source>For an emulator, a cloud phone, or a phone that is already paired. A phone shows its address in Developer options, under “Wireless debugging”. Without a port, 5555 is used.</source>
<translation>适用于模拟器、云手机或已配对的手机。手机地址可在开发者选项的“无线调试”中查看。未填端口时使用 5555。</translation>
</message>
<message>
<source>For two slower taps, give tapOn repeat and delay.</source>
<translation>如需两次较慢的点按，请给 tapOn 加上 repeat 和 delay。</translation>
</message>
<message>
<source>Forget</source>
<translation>删除记忆</translation>
</message>
<message>
<source>Forget {n} entries?</source>
<translation>删除 {n} 条记忆？</translation>
</message>
<message>
<source>Forget {n} entry?</source>
<translation>删除 {n} 条记忆？</translation>
</message>
<message>
<source>Format</source>
<translation>格式</translation>
</message>
<message>
<source>Found from the graph</source>
<translation>根据图自动确定</translation>
</message>
<message>
<source>Found {element}, but a loading indicator still lies over the page.</source>
<translation>已找到{element}，但页面上仍覆盖着加载指示器。</translation>
</message>
<message>
<source>Found {element}, but it never stops moving.</source>
<translation>已找到{element}，但它一直在移动。</translation>
</message>
<message>
<source>Found {element}, but something with no name covers it.</source>
<translation>已找到{element}，但它被一个没有名称的元素遮挡。</translation>
</message>
<message>
<source>Found {element}, but the keyboard covers it. Add hideKeyboard.</source>
<translation>已找到{element}，但它被键盘遮挡。请添加 hideKeyboard。</translation>
</message>
<message>
<source>Found {element}, but {cover} covers it. Close that first, or give it a pop-up rule.</source>
<translation>已找到{element}，但它被{cover}遮挡。请先将其关闭，或为其添加弹窗规则。</translation>
</message>
<message>
<source>Free some space, or delete old sessions.</source>
<translation>请释放一些空间，或删除旧会话。</translation>
</message>
<message>
<source>Freeze…</source>
<translation>冻结…</translation>
</message>
<message>
<source>From now on, log pictures without loss</source>
<translation>从现在起无损记录图片</translation>
</message>
<message>
<source>From the environment; or an address, or none</source>
<translation>默认取自环境变量；也可填地址或 none</translation>
</message>
<message>
<source>Frozen list</source>
<translation>冻结列表</translation>
</message>
<message>
<source>Further lines are left out.</source>
<translation>其余各行已省略。</translation>
</message>
<message>
<source>GUI-Owl 1.5, of Mobile-Agent v3.5, and the dated gui-plus models</source>
<translation>Mobile-Agent v3.5 的 GUI-Owl 1.5，以及带日期的 gui-plus 模型</translation>
</message>
<message>
<source>General models that can point, such as Gemini, Claude and GPT</source>
<translation>能给出坐标的通用模型，如 Gemini、Claude 和 GPT</translation>
</message>
<message>
<source>General models that cannot give coordinates: they choose among numbered elements</source>
<translation>无法给出坐标的通用模型：从带编号的元素中选择</translation>
</message>
<message>
<source>Get started</source>
<translation>快速上手</translation>
</message>
<message>
<source>Get the list</source>
<translation>获取列表</translation>
</message>
<message>
<source>Give LLaMA-Factory these settings:</source>
<translation>请在 LLaMA-Factory 中使用这些设置：</translation>
</message>
<message>
<source>Give a file from `tapdeck sessions export`, or one of MobilePilot's traces.</source>
<translation>请提供 `tapdeck sessions export` 导出的文件，或 MobilePilot 的轨迹文件。</translation>
</message>
<message>
<source>Give a flow another name.</source>
<translation>如果这是流程，请改用其他文件名。</translation>
</message>
<message>
<source>Give a name inside this folder, such as checkout/buy.</source>
<translation>请给出此文件夹内的名称，例如 checkout/buy。</translation>
</message>
<message>
<source>Give a whole number from 1 to 99999.</source>
<translation>请填写 1 到 99999 之间的整数。</translation>
</message>
<message>
<source>Give both points in the same way.</source>
<translation>请用同一种方式给出两个点。</translation>
</message>
<message>
<source>Give each column a variable's name of its own, such as ITEM.</source>
<translation>请给每一列起一个不重复的变量名，例如 ITEM。</translation>
</message>
<message>
<source>Give each task an instruction and a judge.</source>
<translation>请为每个任务写上指令和评判方式。</translation>
</message>
<message>
<source>Give from 1 to {n} combinations.</source>
<translation>参数组合数应在 1 到 {n} 之间。</translation>
</message>
<message>
<source>Give it as app, such as com.example.app.</source>
<translation>请把它写在 app 中，例如 com.example.app。</translation>
</message>
<message>
<source>Give it checks, an answer or a verifier.</source>
<translation>请为它写上 checks、answer 或 verifier。</translation>
</message>
<message>
<source>Give it keys such as {example}, and put a text that starts with [ in quotes.</source>
<translation>请为它提供 {example} 等键，并给以 [ 开头的文本加上引号。</translation>
</message>
<message>
<source>Give it one; a text that starts with # needs "quotes".</source>
<translation>请提供一个值；以 # 开头的文本需要加半角引号。</translation>
</message>
<message>
<source>Give it times or while.</source>
<translation>请为它设置 times 或 while。</translation>
</message>
<message>
<source>Give its keys beneath it, or write its name alone with no colon.</source>
<translation>请在它下面写出各个键，或只写名称而不加冒号。</translation>
</message>
<message>
<source>Give one agent or two. Run any other by itself, and compare the runs.</source>
<translation>请指定一个或两个智能体。其余的请单独运行，再对比各次运行。</translation>
</message>
<message>
<source>Give one or the other.</source>
<translation>请二选一。</translation>
</message>
<message>
<source>Give the case's file a name.</source>
<translation>请为用例文件起一个名字。</translation>
</message>
<message>
<source>Give the folder's whole path.</source>
<translation>请填写文件夹的完整路径。</translation>
</message>
<message>
<source>Give the graph a name that a folder can have, or a whole path.</source>
<translation>请为图取一个可用作文件夹名的名称，或给出完整路径。</translation>
</message>
<message>
<source>Give the graph's file and its tasks, or a config that names them.</source>
<translation>请提供图文件及其任务文件，或写明了它们的配置文件。</translation>
</message>
<message>
<source>Give the key or a key variable, not both.</source>
<translation>密钥和密钥变量只能填写一个。</translation>
</message>
<message>
<source>Give the model's name yourself.</source>
<translation>请自行填写模型名称。</translation>
</message>
<message>
<source>Give the package of the app that the case launches.</source>
<translation>请填写用例要启动的应用的包名。</translation>
</message>
<message>
<source>Give up</source>
<translation>放弃</translation>
</message>
<message>
<source>Give up</source>
<comment>step title</comment>
<translation>放弃</translation>
</message>
<message>
<source>Give up: {why}</source>
<translation>放弃：{why}</translation>
</message>
<message>
<source>Given up. It needed that {evidence}</source>
<translation>已放弃。所需证据：{evidence}</translation>
</message>
<message>
<source>Go to a still screen, such as the home screen, and check again.</source>
<translation>请切换到静止的界面（如主屏幕），然后重新检查。</translation>
</message>
<message>
<source>Go to the next phone that waits for you</source>
<translation>转到下一部等待你处理的手机</translation>
</message>
<message>
<source>Going back to try the next control.</source>
<translation>返回以尝试下一个控件。</translation>
</message>
<message>
<source>Going nowhere: {detail}.</source>
<translation>没有进展：{detail}。</translation>
</message>
<message>
<source>Graph</source>
<translation>图</translation>
</message>
<message>
<source>Graph or CSV…</source>
<translation>图或 CSV…</translation>
</message>
<message>
<source>Graphs</source>
<translation>屏幕图</translation>
</message>
<message>
<source>Graphs and matrices (*.json *.csv)</source>
<translation>图和矩阵 (*.json *.csv)</translation>
</message>
<message>
<source>Grounding</source>
<translation>元素定位</translation>
</message>
<message>
<source>Group: {name}</source>
<translation>分组：{name}</translation>
</message>
<message>
<source>HTML, with pictures…</source>
<translation>HTML（含图片）…</translation>
</message>
<message>
<source>Hand back</source>
<translation>交还</translation>
</message>
<message>
<source>Hand back to go on.</source>
<translation>交还后继续运行。</translation>
</message>
<message>
<source>Hand the agent “{instruction}”</source>
<translation>交给智能体执行“{instruction}”</translation>
</message>
<message>
<source>Hand the phone to {agent}, outside the gate</source>
<translation>把手机交给 {agent}，不经审核</translation>
</message>
<message>
<source>Healed</source>
<translation>已自愈</translation>
</message>
<message>
<source>Healed target · step {number}</source>
<translation>已自愈的目标 · 第 {number} 步</translation>
</message>
<message>
<source>Held back</source>
<translation>已拦下</translation>
</message>
<message>
<source>Hide the keyboard</source>
<translation>收起键盘</translation>
</message>
<message>
<source>Hint</source>
<translation>提示</translation>
</message>
<message>
<source>Hint</source>
<comment>element</comment>
<translation>提示文本</translation>
</message>
<message>
<source>Hint or answer</source>
<translation>提示或回答</translation>
</message>
<message>
<source>Hint {hint}</source>
<translation>提示{hint}</translation>
</message>
<message>
<source>History</source>
<translation>历史记录</translation>
</message>
<message>
<source>Home</source>
<comment>key</comment>
<translation>主页</translation>
</message>
<message>
<source>Home screen</source>
<translation>主屏幕</translation>
</message>
<message>
<source>How many more times to run a case that does not pass</source>
<translation>用例未通过时再运行几次</translation>
</message>
<message>
<source>Hybrid tasks</source>
<translation>混合类任务</translation>
</message>
<message>
<source>I am not a model, and cannot read {words}.</source>
<translation>我不是模型，无法理解{words}。</translation>
</message>
<message>
<source>I cannot see {name}.</source>
<translation>我找不到{name}。</translation>
</message>
<message>
<source>Id</source>
<translation>ID</translation>
</message>
<message>
<source>Idle</source>
<translation>空闲</translation>
</message>
<message>
<source>If a phone is plugged in and is not listed, check its cable and its USB driver.</source>
<translation>如果手机已插入却未列出，请检查数据线和 USB 驱动程序。</translation>
</message>
<message>
<source>If its text looks wrong, save it as UTF-8 in the program that made it.</source>
<translation>如果文字显示不对，请在创建它的程序中将它另存为 UTF-8。</translation>
</message>
<message>
<source>If your company inspects HTTPS, give the profile its certificate file.</source>
<translation>如果你的公司会检查 HTTPS 流量，请在配置中指定其证书文件。</translation>
</message>
<message>
<source>Import a bundle</source>
<translation>导入证据包</translation>
</message>
<message>
<source>Import a bundle…</source>
<translation>导入证据包…</translation>
</message>
<message>
<source>Import memory</source>
<translation>导入记忆</translation>
</message>
<message>
<source>Import…</source>
<translation>导入…</translation>
</message>
<message>
<source>In doubt</source>
<translation>存疑</translation>
</message>
<message>
<source>In doubt: {n}</source>
<translation>存疑：{n}</translation>
</message>
<message>
<source>In its developer options, switch on “USB debugging (Security settings)” (Xiaomi) or “Disable permission monitoring” (OPPO, realme, OnePlus), then restart the phone.</source>
<translation>请在“开发者选项”中开启“USB 调试（安全设置）”（小米）或“禁止权限监控”（OPPO、realme、一加），然后重启手机。</translation>
</message>
<message>
<source>In its developer options, switch on “USB debugging (Security settings)”, then restart the phone.</source>
<translation>请在“开发者选项”中开启“USB 调试（安全设置）”，然后重启手机。</translation>
</message>
<message>
<source>In one app</source>
<translation>单应用</translation>
</message>
<message>
<source>In the case</source>
<translation>用例中的位置</translation>
</message>
<message>
<source>In the environment, {name} is a model's key, which is never given to an app. Use another name, or store the app's own value with `tapdeck secrets set {name}`.</source>
<translation>环境变量 {name} 是模型的密钥，绝不会交给应用。请换一个名称，或用 `tapdeck secrets set {name}` 保存应用自己的值。</translation>
</message>
<message>
<source>In the phone's settings, open “About phone” and tap “Build number” seven times. Some phones call it “OS version” or “Software version”.</source>
<translation>在手机的设置中打开“关于手机”，连续点击“版本号”七次。有些手机称之为“OS 版本”或“软件版本”。</translation>
</message>
<message>
<source>In the phone's settings, tap “Build number” seven times. Then switch on “USB debugging” in its developer options.</source>
<translation>在手机的“设置”中连续点击“版本号”七次，然后在“开发者选项”中开启“USB 调试”。</translation>
</message>
<message>
<source>In use</source>
<translation>启用</translation>
</message>
<message>
<source>In {path} each row is read as an action's target, not its source.</source>
<translation>{path} 中的每一行被视为动作的终点，而不是起点。</translation>
</message>
<message>
<source>In {path}, apps must give a name for each package.</source>
<translation>{path} 中的 apps 必须为每个包名给出一个名称。</translation>
</message>
<message>
<source>In {path}, these are ignored: {names}.</source>
<translation>{path} 中的这些内容被忽略：{names}。</translation>
</message>
<message>
<source>In {path}, {name} must be a text. Put it in quotes.</source>
<translation>{path} 中的 {name} 必须是文本。请加上引号。</translation>
</message>
<message>
<source>In {place}: {cause}</source>
<translation>在 {place} 中：{cause}</translation>
</message>
<message>
<source>Indent it further than {name} to make it one of its keys, or start it with a dash.</source>
<translation>请让它比 {name} 缩进更深以作为其键，或以短横线开头。</translation>
</message>
<message>
<source>Indent with spaces, not tabs.</source>
<translation>请用空格缩进，不要用制表符。</translation>
</message>
<message>
<source>Inferred trajectories</source>
<translation>推断的轨迹</translation>
</message>
<message>
<source>Input by hand</source>
<translation>手动操作</translation>
</message>
<message>
<source>Inspect</source>
<comment>verb</comment>
<translation>检查元素</translation>
</message>
<message>
<source>Inspector</source>
<translation>元素检查器</translation>
</message>
<message>
<source>Install Android's platform-tools 30 or later, put its adb first on PATH, and run `adb kill-server` once.</source>
<translation>请安装 Android platform-tools 30 或更高版本，将其 adb 放在 PATH 最前面，并运行一次 `adb kill-server`。</translation>
</message>
<message>
<source>Install Android's platform-tools and put adb on PATH, or name it in ADBUTILS_ADB_PATH.</source>
<translation>请安装 Android platform-tools 并将 adb 加入 PATH，或用 ADBUTILS_ADB_PATH 指定。</translation>
</message>
<message>
<source>Install Android's udev rules, which Debian and Ubuntu have in android-sdk-platform-tools-common, and run `sudo usermod -aG plugdev $USER`. Then log in again, and plug the phone in again.</source>
<translation>请安装 Android 的 udev 规则（在 Debian 和 Ubuntu 中位于 android-sdk-platform-tools-common），并运行 `sudo usermod -aG plugdev $USER`。然后重新登录，再重新插入手机。</translation>
</message>
<message>
<source>Install Tapdeck again.</source>
<translation>请重新安装 Tapdeck。</translation>
</message>
<message>
<source>Install Tapdeck again. On Windows, also install Microsoft's Visual C++ Redistributable.</source>
<translation>请重新安装 Tapdeck。在 Windows 上还需安装 Microsoft Visual C++ 可再发行程序包。</translation>
</message>
<message>
<source>Install an APK</source>
<translation>安装 APK</translation>
</message>
<message>
<source>Install an APK…</source>
<translation>安装 APK…</translation>
</message>
<message>
<source>Install it with adb yourself.</source>
<translation>请自行用 adb 安装。</translation>
</message>
<message>
<source>Install ldd, which Debian has in libc-bin.</source>
<translation>请安装 ldd，在 Debian 中它位于 libc-bin 软件包。</translation>
</message>
<message>
<source>Install scrcpy, or get the file scrcpy-server-v{version} from scrcpy's releases. Choose that file in the window's “Check the setup”, or name it in SCRCPY_SERVER_PATH.</source>
<translation>请安装 scrcpy，或从 scrcpy 的发布页获取文件 scrcpy-server-v{version}。然后在窗口的“检查环境”中选择该文件，或用 SCRCPY_SERVER_PATH 指定。</translation>
</message>
<message>
<source>Install the USB driver of the phone's maker, or Google's USB driver. In Device Manager, choose “Update driver” on the entry with a warning sign. Then plug the phone in again.</source>
<translation>请安装手机厂商或 Google 的 USB 驱动程序。在“设备管理器”中，对带警告标志的条目选择“更新驱动程序”，然后重新插入手机。</translation>
</message>
<message>
<source>Installed {app}.</source>
<translation>已安装 {app}。</translation>
</message>
<message>
<source>Installing {apk} on {phone}…</source>
<translation>正在将 {apk} 安装到 {phone}…</translation>
</message>
<message>
<source>Instances of each task, each with its own parameters. 1 by default</source>
<translation>每个任务的实例数，各有不同的参数。默认为 1</translation>
</message>
<message>
<source>Instruction</source>
<translation>指令</translation>
</message>
<message>
<source>Instruction or note</source>
<translation>指令或备注</translation>
</message>
<message>
<source>Interrupted</source>
<translation>已中断</translation>
</message>
<message>
<source>Interventions</source>
<comment>audit heading</comment>
<translation>人工干预</translation>
</message>
<message>
<source>Invalid replies</source>
<comment>audit heading</comment>
<translation>无效回复</translation>
</message>
<message>
<source>Is {word} a password or another secret?</source>
<translation>{word} 是密码或其他机密吗？</translation>
</message>
<message>
<source>It aims best in pixels, and its newest models refuse a temperature.</source>
<translation>它用像素坐标最准，最新的模型不接受温度参数。</translation>
</message>
<message>
<source>It continues session {id}.</source>
<translation>它接续会话 {id}。</translation>
</message>
<message>
<source>It counts as 0, because the agent did not finish.</source>
<translation>由于智能体没有结束任务，按 0 计。</translation>
</message>
<message>
<source>It does not offer the model {model}, which may have been withdrawn.</source>
<translation>它不提供模型 {model}，该模型可能已下线。</translation>
</message>
<message>
<source>It goes wrong here.</source>
<translation>问题出在这里。</translation>
</message>
<message>
<source>It grew past {most} MB. Record a shorter run.</source>
<translation>视频超过了 {most} MB。请录制更短的运行。</translation>
</message>
<message>
<source>It had not ended when this report was made.</source>
<translation>生成此报告时它尚未结束。</translation>
</message>
<message>
<source>It has none of the app's log. Switch video on, and run it again.</source>
<translation>其中没有应用日志。请开启录像后重新运行。</translation>
</message>
<message>
<source>It has not run on this computer yet.</source>
<translation>尚未在本机运行过。</translation>
</message>
<message>
<source>It is a secret: keep its value out of the file</source>
<translation>这是机密：不把它的值写入文件</translation>
</message>
<message>
<source>It is for Maestro's cloud or for iOS.</source>
<translation>它用于 Maestro 云端或 iOS。</translation>
</message>
<message>
<source>It is never written to a case or the log. To skip this question, set {name} in the environment.</source>
<translation>它不会写入用例或日志。若不想再被询问，请设置环境变量 {name}。</translation>
</message>
<message>
<source>It is no secret</source>
<translation>不是机密</translation>
</message>
<message>
<source>It is not clear how {path} writes a box. Give one of {forms} in the Boxes field or with --boxes.</source>
<translation>无法确定 {path} 的目标框格式。请在“目标框格式”一栏或用 --boxes 指定以下之一：{forms}。</translation>
</message>
<message>
<source>It is not clear where {path} begins. Name that in the First screen field or with --root.</source>
<translation>无法确定 {path} 从哪里开始。请在“起始屏幕”一栏或用 --root 指定。</translation>
</message>
<message>
<source>It is not on the screen.</source>
<translation>它不在屏幕上。</translation>
</message>
<message>
<source>It is saved as {path} when the case ends.</source>
<translation>用例结束时会保存为 {path}。</translation>
</message>
<message>
<source>It is so that {evidence}.</source>
<translation>已确认{evidence}。</translation>
</message>
<message>
<source>It may take fewer pictures in one request. Raise that limit on the server.</source>
<translation>它每次请求能接受的图片可能更少。请在服务器上提高这个上限。</translation>
</message>
<message>
<source>It must lead to</source>
<translation>应当通向</translation>
</message>
<message>
<source>It names {serial} in the window, the log and the reports.</source>
<translation>窗口、日志和报告中将用它来称呼 {serial}。</translation>
</message>
<message>
<source>It needs no key. Raise its context size on the server, and pull an instruct model: qwen3-vl:8b always thinks.</source>
<translation>它不需要密钥。请在服务器上调大上下文长度，并拉取 instruct 模型：qwen3-vl:8b 总会先思考。</translation>
</message>
<message>
<source>It now seems to be elsewhere: {reason}.</source>
<translation>它现在似乎在别处：{reason}。</translation>
</message>
<message>
<source>It now seems to be {name}: {reason}.</source>
<translation>它现在似乎是{name}：{reason}。</translation>
</message>
<message>
<source>It passed only when tried again. At first: {failure}</source>
<translation>重试后才通过。首次运行：{failure}</translation>
</message>
<message>
<source>It ran with edits that were not saved, so this is not the file's result.</source>
<translation>本次运行包含未保存的修改，因此这不算该文件的结果。</translation>
</message>
<message>
<source>It reached its end with your help, so it is not a pass. Run it again.</source>
<translation>它在你的协助下才运行到结尾，因此不算通过。请重新运行。</translation>
</message>
<message>
<source>It reads the UI tree quickly, also on a screen that keeps moving, and it hears toasts. But while it runs, anyone on the phone's network, and any app on the phone, can use it to control the phone and run shell commands, with no password. Tapdeck stops it when a run ends.</source>
<translation>它能快速读取界面树（画面持续变化时也可以），并能获知 Toast。但在它运行期间，手机所在网络中的任何人以及手机上的任何应用，都无需密码即可通过它控制手机、执行 shell 命令。运行结束时 Tapdeck 会停止它。</translation>
</message>
<message>
<source>It redirects, and Tapdeck does not follow. Put the final address in the profile.</source>
<translation>它要求重定向，而 Tapdeck 不会跟随。请在配置中填写最终地址。</translation>
</message>
<message>
<source>It replaces {path}.</source>
<translation>它会替换 {path}。</translation>
</message>
<message>
<source>It said: {reply}</source>
<translation>它的回复是：{reply}</translation>
</message>
<message>
<source>It seems to be the same element: {reason}.</source>
<translation>看起来是同一个元素：{reason}。</translation>
</message>
<message>
<source>It stays in the log, and goes into no replay, case, memory or dataset.</source>
<translation>它仍留在日志中，但不会进入回放、用例、记忆或数据集。</translation>
</message>
<message>
<source>It takes any model name. Qwen models aim better with --image-min-tokens 1024.</source>
<translation>模型名称可任意填写。加上 --image-min-tokens 1024 可让 Qwen 模型定位更准。</translation>
</message>
<message>
<source>It was broken off, and may have been done in part.</source>
<translation>操作被中断，可能已部分执行。</translation>
</message>
<message>
<source>It was imported from a bundle.</source>
<translation>它是从证据包导入的。</translation>
</message>
<message>
<source>It was not run, since {name} did not pass and continueOnFailure is false.</source>
<translation>未运行，因为 {name} 未通过，且 continueOnFailure 为 false。</translation>
</message>
<message>
<source>It was proposed before the client had heard of the steps before it.</source>
<translation>客户端提议此步时，还不知道它之前的步骤。</translation>
</message>
<message>
<source>It will be used for this instruction, and no longer for the old one.</source>
<translation>它将用于这条指令，不再用于原来的指令。</translation>
</message>
<message>
<source>It writes bare points with y first, so keep the json dialect, which names x and y.</source>
<translation>它输出不带名称的坐标时 y 在前，因此请保留会标明 x 和 y 的 json 方言。</translation>
</message>
<message>
<source>Its companion, its data table and the flows that call it follow.</source>
<translation>其伴随文件、数据表以及调用它的流程会一并更新。</translation>
</message>
<message>
<source>Its condition still holds after {rounds} rounds. Give it times.</source>
<translation>{rounds} 轮之后条件仍然成立。请为它设置 times。</translation>
</message>
<message>
<source>Its content filter refused the task or the screen.</source>
<translation>它的内容审核拒绝了这个任务或屏幕。</translation>
</message>
<message>
<source>Its last lines from this run, with secrets as names.</source>
<translation>本次运行的最后几行日志，机密以名称代替。</translation>
</message>
<message>
<source>Its model names carry a date, and each is withdrawn in time.</source>
<translation>它的模型名称带有日期，每个模型到期都会下线。</translation>
</message>
<message>
<source>Its path counts from this file's folder.</source>
<translation>其路径相对于此文件所在的文件夹。</translation>
</message>
<message>
<source>Its path may be too long for Windows. Move it to a shorter one.</source>
<translation>其路径对 Windows 来说可能过长。请将它移到较短的路径。</translation>
</message>
<message>
<source>Its picture could not be read either, because {reason}.</source>
<translation>画面也无法识别，因为{reason}。</translation>
</message>
<message>
<source>Its reasoning models refuse max_tokens and any temperature, and reasoning counts against the limit.</source>
<translation>其推理模型不接受 max_tokens 和温度参数，且推理内容计入 Token 上限。</translation>
</message>
<message>
<source>Its session was deleted.</source>
<translation>其会话已被删除。</translation>
</message>
<message>
<source>Its sessions stay in the log.</source>
<translation>其会话仍保留在日志中。</translation>
</message>
<message>
<source>Its step limit for task {id} is {wanted}, not {given}.</source>
<translation>其中任务 {id} 的步数上限是 {wanted}，而不是 {given}。</translation>
</message>
<message>
<source>Its {name} is {wanted}, not {given}.</source>
<translation>其中的 {name} 是 {wanted}，而不是 {given}。</translation>
</message>
<message>
<source>JSON files (*.json)</source>
<translation>JSON 文件 (*.json)</translation>
</message>
<message>
<source>JSON for every request, such as {"top_p": 0.8}</source>
<translation>随每个请求发送的 JSON，例如 {"top_p": 0.8}</translation>
</message>
<message>
<source>JSON lines (*.jsonl)</source>
<translation>JSON Lines 文件 (*.jsonl)</translation>
</message>
<message>
<source>JUnit XML…</source>
<translation>JUnit XML 文件…</translation>
</message>
<message>
<source>Judged a failure</source>
<translation>判定为失败</translation>
</message>
<message>
<source>Judged a success</source>
<translation>判定为成功</translation>
</message>
<message>
<source>Judging progress…</source>
<translation>正在评估进展…</translation>
</message>
<message>
<source>Keep a video of each run that begins from now on</source>
<translation>为此后开始的每次运行保存视频</translation>
</message>
<message>
<source>Keep apart</source>
<translation>保持分开</translation>
</message>
<message>
<source>Keep how they look in the companion, so that these steps can heal</source>
<translation>将它们的外观存入伴随文件，使这些步骤能够自愈</translation>
</message>
<message>
<source>Keep it in the system keyring</source>
<translation>保存到系统密钥环</translation>
</message>
<message>
<source>Keep it secret</source>
<translation>作为机密</translation>
</message>
<message>
<source>Keep one of them.</source>
<translation>请只保留其中一个。</translation>
</message>
<message>
<source>Keep the hint as a note</source>
<translation>把提示存为备注</translation>
</message>
<message>
<source>Kept in the system keyring; a local server needs none</source>
<translation>保存在系统密钥环中；本地服务无需密钥</translation>
</message>
<message>
<source>Key</source>
<comment>API key</comment>
<translation>密钥</translation>
</message>
<message>
<source>Key</source>
<comment>on the phone</comment>
<translation>按键</translation>
</message>
<message>
<source>Key variable</source>
<translation>密钥变量</translation>
</message>
<message>
<source>Keyboard shortcuts</source>
<translation>键盘快捷键</translation>
</message>
<message>
<source>Keyboard: a text field</source>
<translation>键盘：文本框</translation>
</message>
<message>
<source>Keyboard: the phone · F6 takes it back</source>
<translation>键盘：手机 · 按 F6 收回</translation>
</message>
<message>
<source>Keyboard: the proposal</source>
<translation>键盘：提议</translation>
</message>
<message>
<source>Keyboard: the proposal · T takes over</source>
<translation>键盘：提议 · 按 T 接管</translation>
</message>
<message>
<source>Keyboard: the window</source>
<translation>键盘：窗口</translation>
</message>
<message>
<source>Kill {appId}</source>
<translation>结束 {appId} 的进程</translation>
</message>
<message>
<source>Kind</source>
<translation>类型</translation>
</message>
<message>
<source>Kind of action</source>
<translation>操作类型</translation>
</message>
<message>
<source>Kind: {name}</source>
<translation>类型：{name}</translation>
</message>
<message>
<source>Known phones</source>
<translation>已知手机</translation>
</message>
<message>
<source>Later run</source>
<translation>较晚的运行</translation>
</message>
<message>
<source>Later run: {facts}</source>
<translation>较晚的运行：{facts}</translation>
</message>
<message>
<source>Launch {app}</source>
<translation>启动 {app}</translation>
</message>
<message>
<source>Launch {app} with its data cleared</source>
<translation>清除数据并启动 {app}</translation>
</message>
<message>
<source>Leave out steps {numbers}, which only came back to the same screen</source>
<translation>去掉第 {numbers} 步，它们只是绕回了同一屏幕</translation>
</message>
<message>
<source>Left</source>
<comment>key</comment>
<translation>左</translation>
</message>
<message>
<source>Left alone: {risk}</source>
<translation>已跳过：{risk}</translation>
</message>
<message>
<source>Left out {n} of the run's sessions, which were deleted or are in another computer's log.</source>
<translation>略去了该次运行的 {n} 个会话，它们已被删除，或在另一台电脑的日志中。</translation>
</message>
<message>
<source>Left out {n}: {reason} ({steps}).</source>
<translation>已略去 {n} 步：{reason}（{steps}）。</translation>
</message>
<message>
<source>Let auto-run tap blind in this app</source>
<translation>允许自动运行在此应用中盲目点击</translation>
</message>
<message>
<source>Let it fail</source>
<translation>让它失败</translation>
</message>
<message>
<source>Let the flow use {names}</source>
<translation>允许流程使用 {names}</translation>
</message>
<message>
<source>Let the model use memory</source>
<translation>允许模型使用记忆</translation>
</message>
<message>
<source>Level</source>
<comment>audit heading</comment>
<translation>级别</translation>
</message>
<message>
<source>Light</source>
<translation>浅色</translation>
</message>
<message>
<source>Liking</source>
<translation>点赞</translation>
</message>
<message>
<source>Line {line}: {cause}. {suggestion}</source>
<translation>第 {line} 行：{cause}。{suggestion}</translation>
</message>
<message>
<source>Literal agent (not a model)</source>
<translation>字面智能体（非模型）</translation>
</message>
<message>
<source>Loading the benchmark…</source>
<translation>正在加载基准测试…</translation>
</message>
<message>
<source>Locating</source>
<translation>定位</translation>
</message>
<message>
<source>Log pictures without loss</source>
<translation>以无损方式记录图片</translation>
</message>
<message>
<source>Long press</source>
<translation>长按</translation>
</message>
<message>
<source>Long press at {x}, {y}</source>
<translation>长按 ({x}, {y})</translation>
</message>
<message>
<source>Long press {element}</source>
<translation>长按{element}</translation>
</message>
<message>
<source>Long press {target}</source>
<translation>长按{target}</translation>
</message>
<message>
<source>Longest side</source>
<translation>最长边</translation>
</message>
<message>
<source>Look</source>
<comment>phase</comment>
<translation>查看屏幕</translation>
</message>
<message>
<source>Looking at the screen…</source>
<translation>正在查看屏幕…</translation>
</message>
<message>
<source>Looking back…</source>
<translation>正在回顾…</translation>
</message>
<message>
<source>Lost the phone {serial} ({cause}). Check its cable or network, and try again.</source>
<translation>与手机 {serial} 的连接已断开（{cause}）。请检查数据线或网络，然后重试。</translation>
</message>
<message>
<source>Lower the profile's picture size.</source>
<translation>请调低配置中的图片尺寸。</translation>
</message>
<message>
<source>Lower the profile's token limit or picture size, or give the server more context.</source>
<translation>请调低配置的 token 上限或图片尺寸，或者调大服务器的上下文长度。</translation>
</message>
<message>
<source>Lower these on a slow link. The model and the log get the same picture as the mirror.</source>
<translation>连接较慢时请调低这些值。模型和日志使用的画面与投屏相同。</translation>
</message>
<message>
<source>MAI-UI, from Tongyi</source>
<translation>通义的 MAI-UI</translation>
</message>
<message>
<source>MCP clients cannot reach this window ({error}). Check the temporary folder.</source>
<translation>MCP 客户端无法连接此窗口（{error}）。请检查临时文件夹。</translation>
</message>
<message>
<source>Maestro does not evaluate a ${{…}} that holds a $, as in {key}</source>
<translation>Maestro 不会计算含有 $ 的 ${{…}}，例如 {key} 中的这个</translation>
</message>
<message>
<source>Maestro ignores it too.</source>
<translation>Maestro 也会忽略它。</translation>
</message>
<message>
<source>Maestro needs a list for {key}</source>
<translation>Maestro 要求 {key} 是列表</translation>
</message>
<message>
<source>Maestro needs that spelling.</source>
<translation>Maestro 要求使用该拼写。</translation>
</message>
<message>
<source>Maestro no longer has the Rhino engine, and refuses this flow</source>
<translation>Maestro 已移除 Rhino 引擎，会拒绝此流程</translation>
</message>
<message>
<source>Maestro reads the ${{…}} in {key} up to the last brace, and then fails</source>
<translation>Maestro 会把 {key} 中的 ${{…}} 一直读到最后一个花括号，然后出错</translation>
</message>
<message>
<source>Maestro refuses a swipe from percent to pixels</source>
<translation>Maestro 不接受混用百分比和像素的滑动</translation>
</message>
<message>
<source>Maestro refuses a variable in {key}</source>
<translation>Maestro 不接受 {key} 中的变量</translation>
</message>
<message>
<source>Maestro refuses the point {point}</source>
<translation>Maestro 不接受坐标 {point}</translation>
</message>
<message>
<source>Maestro refuses this form of {name}</source>
<translation>Maestro 不接受 {name} 的这种写法</translation>
</message>
<message>
<source>Maestro will refuse this flow.</source>
<translation>Maestro 会拒绝此流程。</translation>
</message>
<message>
<source>Make a new code</source>
<translation>重新生成二维码</translation>
</message>
<message>
<source>Make a variable</source>
<translation>创建变量</translation>
</message>
<message>
<source>Make the value a variable…</source>
<translation>将值设为变量…</translation>
</message>
<message>
<source>Many of these tasks send or delete, which the risk rules stop. For a score to set beside a published one, allow risky actions.</source>
<translation>其中许多任务需要发送或删除，会被风险规则拦下。若要与已发表的分数对比，请允许有风险的动作。</translation>
</message>
<message>
<source>Mark</source>
<comment>as a milestone</comment>
<translation>标记</translation>
</message>
<message>
<source>Marking a screen makes this a new task.</source>
<translation>标记屏幕会把它建为新任务。</translation>
</message>
<message>
<source>May have been performed</source>
<translation>可能已执行</translation>
</message>
<message>
<source>Mean reward</source>
<translation>平均奖励</translation>
</message>
<message>
<source>Memory</source>
<translation>记忆</translation>
</message>
<message>
<source>Memory goes by the UI tree. Let the model see the tree, or run without memory.</source>
<translation>记忆依赖 UI 树。请让模型看到 UI 树，或不使用记忆运行。</translation>
</message>
<message>
<source>Memory has no entry {id}. `tapdeck memory` lists them.</source>
<translation>记忆中没有 {id}。`tapdeck memory` 可以列出全部条目。</translation>
</message>
<message>
<source>Memory is empty</source>
<translation>还没有记忆</translation>
</message>
<message>
<source>Mend any other problem, and check again.</source>
<translation>请先解决其他问题，然后重新检查。</translation>
</message>
<message>
<source>Menu</source>
<comment>key</comment>
<translation>菜单</translation>
</message>
<message>
<source>Merge</source>
<translation>合并</translation>
</message>
<message>
<source>Message</source>
<translation>消息</translation>
</message>
<message>
<source>Milestones</source>
<translation>里程碑</translation>
</message>
<message>
<source>Mirroring · {mode}</source>
<translation>投屏中 · {mode}</translation>
</message>
<message>
<source>Model</source>
<translation>模型</translation>
</message>
<message>
<source>Model calls</source>
<comment>audit heading</comment>
<translation>模型调用</translation>
</message>
<message>
<source>Model {number}</source>
<translation>模型 {number}</translation>
</message>
<message>
<source>Model {side}</source>
<translation>模型 {side}</translation>
</message>
<message>
<source>Models</source>
<translation>模型</translation>
</message>
<message>
<source>Models…</source>
<translation>模型…</translation>
</message>
<message>
<source>More</source>
<translation>更多</translation>
</message>
<message>
<source>More endpoints</source>
<translation>更多端点</translation>
</message>
<message>
<source>More requests. Switch it off for a model that only acts.</source>
<translation>会增加请求。对只输出操作的模型请关闭。</translation>
</message>
<message>
<source>Most steps</source>
<translation>最多步数</translation>
</message>
<message>
<source>Move between controls; Space presses one</source>
<translation>在控件间移动；按空格键触发</translation>
</message>
<message>
<source>Move the inner part to a sub-flow.</source>
<translation>请将内层部分移到子流程中。</translation>
</message>
<message>
<source>Move the keyboard to the phone, and back</source>
<translation>将键盘焦点移入或移出手机</translation>
</message>
<message>
<source>Mute</source>
<translation>静音键</translation>
</message>
<message>
<source>My graph</source>
<translation>我的屏幕图</translation>
</message>
<message>
<source>Name</source>
<translation>名称</translation>
</message>
<message>
<source>Name the columns in the first row.</source>
<translation>请在第一行写上列名。</translation>
</message>
<message>
<source>Name the variables in the first line, and give each run a line.</source>
<translation>请在第一行写变量名，之后每次运行占一行。</translation>
</message>
<message>
<source>Names such as WECHAT, ZOOM</source>
<translation>名称，如 WECHAT, ZOOM</translation>
</message>
<message>
<source>Navigating</source>
<translation>导航</translation>
</message>
<message>
<source>Nearly all of the picture is painted out to hide a secret. Check another part or screen.</source>
<translation>为隐藏机密，截图几乎全部被涂盖。请改为检查其他区域或页面。</translation>
</message>
<message>
<source>Needed unless the config names it</source>
<translation>必填，除非配置文件中已写明</translation>
</message>
<message>
<source>Never run</source>
<translation>从未运行</translation>
</message>
<message>
<source>New</source>
<comment>case</comment>
<translation>新建</translation>
</message>
<message>
<source>New case</source>
<translation>新建用例</translation>
</message>
<message>
<source>New lines appear here, with secrets as names.</source>
<translation>新的日志会显示在这里，机密以名称代替。</translation>
</message>
<message>
<source>New note</source>
<translation>新建备注</translation>
</message>
<message>
<source>New task</source>
<translation>新任务</translation>
</message>
<message>
<source>Newer</source>
<translation>较新</translation>
</message>
<message>
<source>Newly failing</source>
<translation>新增失败</translation>
</message>
<message>
<source>Next</source>
<comment>page</comment>
<translation>下一页</translation>
</message>
<message>
<source>Next step</source>
<translation>下一步</translation>
</message>
<message>
<source>Nickname</source>
<translation>昵称</translation>
</message>
<message>
<source>Nickname…</source>
<translation>昵称…</translation>
</message>
<message>
<source>No</source>
<translation>否</translation>
</message>
<message>
<source>No action</source>
<translation>无操作</translation>
</message>
<message>
<source>No action leads to {names}. Record a way there, or merge each with the screen that it shows.</source>
<translation>没有动作通向 {names}。请录制一条到达的路径，或将其与相同的屏幕合并。</translation>
</message>
<message>
<source>No action was found for {names}. Run it again where someone can give one.</source>
<translation>未找到 {names} 的动作。请在有人可以给出动作时重新运行。</translation>
</message>
<message>
<source>No app on the phone opens {url}. Check the link, and that its app is installed.</source>
<translation>手机上没有应用能打开 {url}。请检查链接，并确认已安装对应的应用。</translation>
</message>
<message>
<source>No app on the practice phone opens {url}, and it has no browser. Try shop://cart.</source>
<translation>练习手机上没有应用能打开 {url}，也没有浏览器。可以试试 shop://cart。</translation>
</message>
<message>
<source>No benchmark runs yet</source>
<translation>还没有基准测试运行记录</translation>
</message>
<message>
<source>No case has changed.</source>
<translation>没有用例发生变化。</translation>
</message>
<message>
<source>No cases in {folder}</source>
<translation>{folder} 中没有用例</translation>
</message>
<message>
<source>No cases yet</source>
<translation>还没有用例</translation>
</message>
<message>
<source>No config is named after {name}, so it gets {path}. Name another in the Config field or with --config.</source>
<translation>没有与 {name} 同名的配置文件，因此使用 {path}。可在“配置文件”一栏或用 --config 另行指定。</translation>
</message>
<message>
<source>No coordinate space fits: at best the model {score}. It cannot aim, so use the marks dialect. If all its points miss the same way, the server may be shrinking the picture: send it smaller.</source>
<translation>没有合适的坐标系：模型最多只{score}。它无法准确定位，请改用 marks 方言。如果所有点都朝同一方向偏移，可能是服务器缩小了图片：请发送更小的图片。</translation>
</message>
<message>
<source>No field has the focus, and typing changed nothing. Tap a field first.</source>
<translation>没有输入框获得焦点，输入后也没有任何变化。请先点击一个输入框。</translation>
</message>
<message>
<source>No instruction has been run yet.</source>
<translation>还没有运行过指令。</translation>
</message>
<message>
<source>No keyboard is up.</source>
<translation>键盘未弹出。</translation>
</message>
<message>
<source>No model calls</source>
<translation>未调用模型</translation>
</message>
<message>
<source>No move of this state can be made.</source>
<translation>此状态的操作都无法执行。</translation>
</message>
<message>
<source>No phone is attached yet. It will show here by itself.</source>
<translation>尚未连接手机。连接后会自动显示在这里。</translation>
</message>
<message>
<source>No phone is attached, so this is the practice phone, which is simulated.</source>
<translation>未连接手机，当前显示的是模拟的练习手机。</translation>
</message>
<message>
<source>No phone is attached.</source>
<translation>未连接手机。</translation>
</message>
<message>
<source>No phone is attached. Plug it in with USB debugging on, or choose the built-in one in the phone menu or with --device practice.</source>
<translation>未连接手机。请开启 USB 调试并插入手机，或在手机菜单中（或用 --device practice）选择内置的练习手机。</translation>
</message>
<message>
<source>No phone is attached. Plug one in with USB debugging on.</source>
<translation>未连接手机。请开启 USB 调试后插入手机。</translation>
</message>
<message>
<source>No phone is waiting for you.</source>
<translation>没有手机在等你处理。</translation>
</message>
<message>
<source>No phone is waiting to pair at {address}. Keep “Pair device with pairing code” open on the phone, use the port shown in that box, and check that the phone is on the same network as this computer.</source>
<translation>{address} 上没有等待配对的手机。请在手机上保持“使用配对码配对设备”打开，使用该对话框中显示的端口，并确认手机与这台电脑处于同一网络。</translation>
</message>
<message>
<source>No phone was seen scanning the QR code. If one did, this network hides it: pair with a code instead.</source>
<translation>未发现有手机扫描二维码。如果已经扫描，说明当前网络屏蔽了设备发现：请改用配对码配对。</translation>
</message>
<message>
<source>No picture was logged.</source>
<translation>未记录画面。</translation>
</message>
<message>
<source>No problem was found, but read the warnings.</source>
<translation>未发现问题，但请留意警告。</translation>
</message>
<message>
<source>No program here opens {path}. Open it yourself.</source>
<translation>本机没有可打开 {path} 的程序。请手动打开。</translation>
</message>
<message>
<source>No prompt was sent.</source>
<translation>未发送提示词。</translation>
</message>
<message>
<source>No result</source>
<translation>没有结果</translation>
</message>
<message>
<source>No screen graphs yet</source>
<translation>还没有屏幕图</translation>
</message>
<message>
<source>No screenshot was saved, because a secret may be on this screen and Tapdeck cannot tell where. Try again when the screen is still, or on another screen.</source>
<translation>未保存截图：此屏幕上可能有机密，而 Tapdeck 无法确定其位置。请等屏幕静止后重试，或换一个屏幕。</translation>
</message>
<message>
<source>No session matches</source>
<translation>没有匹配的会话</translation>
</message>
<message>
<source>No sessions yet</source>
<translation>还没有会话</translation>
</message>
<message>
<source>No step can be used. Choose other sessions or options.</source>
<translation>没有可用的步骤。请选择其他会话或选项。</translation>
</message>
<message>
<source>No step uses any of its columns. Write one as ${{NAME}} in a step.</source>
<translation>没有步骤用到它的任何一列。请在步骤中以 ${{NAME}} 的形式引用。</translation>
</message>
<message>
<source>No step uses the value given for {names}.</source>
<translation>没有步骤使用为 {names} 给出的值。</translation>
</message>
<message>
<source>No step uses {name}. Did you mean {other}?</source>
<translation>没有步骤使用 {name}。是不是想写 {other}？</translation>
</message>
<message>
<source>No suite has run yet</source>
<translation>尚未运行过套件</translation>
</message>
<message>
<source>No task has ended yet.</source>
<translation>还没有任务结束。</translation>
</message>
<message>
<source>No task has the id {id}. Ids look like {ids}.</source>
<translation>没有编号为 {id} 的任务。编号形如 {ids}。</translation>
</message>
<message>
<source>No task in {path} has been judged. Resume the run first.</source>
<translation>{path} 中还没有任务得到判定。请先继续该次运行。</translation>
</message>
<message>
<source>No task lies between those indexes. There are {n}, counted from 0.</source>
<translation>该序号范围内没有任务。共有 {n} 个任务，从 0 开始计数。</translation>
</message>
<message>
<source>No task was scored in both.</source>
<translation>没有在两次运行中都计分的任务。</translation>
</message>
<message>
<source>No tree</source>
<translation>无界面树</translation>
</message>
<message>
<source>No usable reply</source>
<translation>没有可用的回复</translation>
</message>
<message>
<source>No way in</source>
<translation>无法到达</translation>
</message>
<message>
<source>No way in: {n}</source>
<translation>无法到达：{n}</translation>
</message>
<message>
<source>Nobody was there to ask. Pass --env {name}=VALUE, or run it in a terminal or the window.</source>
<translation>无人可询问。请传入 --env {name}=VALUE，或在终端或窗口中运行。</translation>
</message>
<message>
<source>Nobody was there to ask. Run it in a terminal or the window.</source>
<translation>无人可询问。请在终端或窗口中运行。</translation>
</message>
<message>
<source>None</source>
<comment>ticked</comment>
<translation>无</translation>
</message>
<message>
<source>None at this point</source>
<translation>此位置没有元素</translation>
</message>
<message>
<source>None: the model's own score</source>
<translation>无：模型自身的得分</translation>
</message>
<message>
<source>Not as expected</source>
<translation>与预期不符</translation>
</message>
<message>
<source>Not asked</source>
<translation>未询问</translation>
</message>
<message>
<source>Not connected</source>
<translation>未连接</translation>
</message>
<message>
<source>Not corrected</source>
<translation>未纠正</translation>
</message>
<message>
<source>Not everything was put back. {causes}</source>
<translation>有些设置未能恢复。{causes}</translation>
</message>
<message>
<source>Not healed: {reason}.</source>
<translation>未自愈：{reason}。</translation>
</message>
<message>
<source>Not in the picture, which was read by sight.</source>
<translation>已识别画面，其中没有该文字。</translation>
</message>
<message>
<source>Not in this run</source>
<translation>不在本次运行中</translation>
</message>
<message>
<source>Not performed</source>
<translation>未执行</translation>
</message>
<message>
<source>Not performed. {note}</source>
<translation>未执行。{note}</translation>
</message>
<message>
<source>Not performed: the screen changed</source>
<translation>未执行：屏幕已变化</translation>
</message>
<message>
<source>Not run: {n}</source>
<translation>未运行：{n}</translation>
</message>
<message>
<source>Not sent</source>
<translation>不发送</translation>
</message>
<message>
<source>Not tried yet, at depth {depth}.</source>
<translation>尚未尝试，深度 {depth}。</translation>
</message>
<message>
<source>Nothing</source>
<comment>to compare with</comment>
<translation>不对比</translation>
</message>
<message>
<source>Nothing answers at {serial}. Wake the phone, and check that it is on the same network as this computer. Guest networks and VPNs often keep devices apart.</source>
<translation>{serial} 没有响应。请唤醒手机，并确认它与这台电脑处于同一网络。访客网络和 VPN 常会隔离设备。</translation>
</message>
<message>
<source>Nothing can be picked: {reason}.</source>
<translation>无法选取元素：{reason}。</translation>
</message>
<message>
<source>Nothing in the log mentions {words}.</source>
<translation>日志中没有提到{words}的内容。</translation>
</message>
<message>
<source>Nothing matches</source>
<translation>没有匹配的内容</translation>
</message>
<message>
<source>Nothing on the screen supports this, and {cause}.</source>
<translation>屏幕上没有支持此操作的证据，而且{cause}。</translation>
</message>
<message>
<source>Nothing ran on {phone}, where a case had failed.</source>
<translation>曾有用例在 {phone} 上失败，但这次没有在它上面运行任何用例。</translation>
</message>
<message>
<source>Nothing was being recorded.</source>
<translation>当前没有在录像。</translation>
</message>
<message>
<source>Nothing was checked.</source>
<translation>未做任何检查。</translation>
</message>
<message>
<source>Nothing was performed.</source>
<translation>没有执行过任何动作。</translation>
</message>
<message>
<source>Notice loops and stalls, and recover</source>
<translation>发现循环和停滞并恢复</translation>
</message>
<message>
<source>Now on {node}.</source>
<translation>已到达 {node}。</translation>
</message>
<message>
<source>Number of pictures</source>
<translation>图片数量</translation>
</message>
<message>
<source>OK</source>
<translation>正常</translation>
</message>
<message>
<source>Of the failures, a risk rule stopped {n}.</source>
<translation>失败的任务中有 {n} 个被风险规则中止。</translation>
</message>
<message>
<source>Of the faults, the endpoint refused {n}.</source>
<translation>故障中有 {n} 个是被端点拒绝的。</translation>
</message>
<message>
<source>Older</source>
<translation>较早</translation>
</message>
<message>
<source>Older than (days)</source>
<translation>早于（天）</translation>
</message>
<message>
<source>On Debian or Ubuntu, run: sudo apt install {packages}</source>
<translation>在 Debian 或 Ubuntu 上，请运行：sudo apt install {packages}</translation>
</message>
<message>
<source>On a test phone on a network that you trust, {allow}. While it runs, anyone on that network can control the phone.</source>
<translation>如果是可信网络中的测试手机，请{allow}。它运行期间，该网络中的任何人都能控制手机。</translation>
</message>
<message>
<source>On the phone, open Developer options, Wireless debugging, “Pair device with QR code”, and scan this. The phone must be on the same network as this computer.</source>
<translation>在手机上依次打开“开发者选项”“无线调试”“使用二维码配对设备”，然后扫描此码。手机必须与这台电脑处于同一网络。</translation>
</message>
<message>
<source>On the way to a screen that is not explored yet.</source>
<translation>正在前往尚未探索的屏幕。</translation>
</message>
<message>
<source>On {names} one action leads to several screens, and a run picks one at random.</source>
<translation>在 {names} 上，同一动作通向多个屏幕，运行时将随机选择其一。</translation>
</message>
<message>
<source>Once, with the error.</source>
<translation>只重问一次，并附上错误。</translation>
</message>
<message>
<source>One element is called {name}.</source>
<translation>有一个元素名为{name}。</translation>
</message>
<message>
<source>One more request after each step, to note facts for later.</source>
<translation>每步之后多一次请求，记下信息供后续使用。</translation>
</message>
<message>
<source>One more request after each step.</source>
<translation>每步之后多一次请求。</translation>
</message>
<message>
<source>One more request before each step.</source>
<translation>每步之前多一次请求。</translation>
</message>
<message>
<source>One of the benchmark's own agents…</source>
<translation>该基准自带的智能体…</translation>
</message>
<message>
<source>Only Latin letters, Chinese and Japanese can be read from a picture.</source>
<translation>只能从画面识别拉丁字母、中文和日文。</translation>
</message>
<message>
<source>Only a passing run of a whole, saved case can teach its targets.</source>
<translation>只有完整且已保存的用例运行通过后，才能记住其目标。</translation>
</message>
<message>
<source>Only lines with these words</source>
<translation>只显示含这些词的行</translation>
</message>
<message>
<source>Only part of the frozen list {hash} was scored in both.</source>
<translation>冻结列表 {hash} 中只有一部分任务在两次运行中都有得分。</translation>
</message>
<message>
<source>Only some steps ran, so this is not the case's result.</source>
<translation>只运行了部分步骤，因此这不是该用例的结果。</translation>
</message>
<message>
<source>Only steps that a person decided</source>
<translation>仅限由人决定的步骤</translation>
</message>
<message>
<source>Only the first {n} files are shown.</source>
<translation>仅显示前 {n} 个文件。</translation>
</message>
<message>
<source>Only the tags {tags} run. Add one to the flow, or ask for its own.</source>
<translation>只运行带有标签 {tags} 的流程。请给流程加上其中之一，或指定它自己的标签。</translation>
</message>
<message>
<source>Only the top level runs. For subfolders too, write flows: ["**"] in config.yaml.</source>
<translation>只运行顶层的流程。如需包含子文件夹，请在 config.yaml 中写入 flows: ["**"]。</translation>
</message>
<message>
<source>Only {gone} of {count} characters were erased.</source>
<translation>{count} 个字符中只删除了 {gone} 个。</translation>
</message>
<message>
<source>Only {share:.1f}% of the pixels match, and {least:g}% must.</source>
<translation>只有 {share:.1f}% 的像素匹配，要求达到 {least:g}%。</translation>
</message>
<message>
<source>Open</source>
<translation>打开</translation>
</message>
<message>
<source>Open</source>
<comment>verb</comment>
<translation>打开</translation>
</message>
<message>
<source>Open a flow to write the step in.</source>
<translation>请先打开一个流程以写入步骤。</translation>
</message>
<message>
<source>Open a folder of benchmark runs</source>
<translation>打开基准测试运行记录的文件夹</translation>
</message>
<message>
<source>Open a folder of cases</source>
<translation>打开用例文件夹</translation>
</message>
<message>
<source>Open a folder…</source>
<translation>打开文件夹…</translation>
</message>
<message>
<source>Open a graph's folder</source>
<translation>打开图的文件夹</translation>
</message>
<message>
<source>Open app</source>
<translation>打开应用</translation>
</message>
<message>
<source>Open its session</source>
<translation>打开其会话</translation>
</message>
<message>
<source>Open recorded screens…</source>
<translation>打开已录制的屏幕…</translation>
</message>
<message>
<source>Open the file that it calls</source>
<translation>打开它调用的文件</translation>
</message>
<message>
<source>Open the report</source>
<translation>打开报告</translation>
</message>
<message>
<source>Open the session</source>
<translation>打开会话</translation>
</message>
<message>
<source>Open {app}</source>
<translation>打开 {app}</translation>
</message>
<message>
<source>Open {link}</source>
<translation>打开 {link}</translation>
</message>
<message>
<source>Open “Developer options” and switch on “USB debugging”. On a Xiaomi, also switch on “USB debugging (Security settings)”.</source>
<translation>打开“开发者选项”，开启“USB 调试”。小米手机还需开启“USB 调试（安全设置）”。</translation>
</message>
<message>
<source>Operate</source>
<translation>操作台</translation>
</message>
<message>
<source>Operate, Cases, Sessions</source>
<translation>操作台、用例、会话</translation>
</message>
<message>
<source>Optional, and failed</source>
<translation>可选步骤，已失败</translation>
</message>
<message>
<source>Optional: one of ColorBench's config files</source>
<translation>可选：ColorBench 的配置文件</translation>
</message>
<message>
<source>Optional: only these, divided by commas</source>
<translation>可选：只运行这些任务，用逗号分隔</translation>
</message>
<message>
<source>Optional: run exactly its tasks</source>
<translation>可选：严格按该列表运行</translation>
</message>
<message>
<source>Optional: runs your agent and the benchmark's code</source>
<translation>可选：用于运行你的智能体和基准的代码</translation>
</message>
<message>
<source>Or take the key from this environment variable</source>
<translation>或从此环境变量读取密钥</translation>
</message>
<message>
<source>Oracle (knows the way)</source>
<translation>先知（已知正确路径）</translation>
</message>
<message>
<source>Other capabilities</source>
<translation>其他能力</translation>
</message>
<message>
<source>Otherwise a run meets what the last one left behind, such as being signed in.</source>
<translation>否则每次运行都会遇到上一次留下的状态，例如已登录。</translation>
</message>
<message>
<source>Outcome</source>
<comment>audit heading</comment>
<translation>结果</translation>
</message>
<message>
<source>Outside the gate</source>
<comment>step state</comment>
<translation>未经审核</translation>
</message>
<message>
<source>Outside the target.</source>
<translation>不在目标范围内。</translation>
</message>
<message>
<source>Over to you. {objection}</source>
<translation>请你决定。{objection}</translation>
</message>
<message>
<source>Overview</source>
<translation>总览</translation>
</message>
<message>
<source>Pace and budgets</source>
<translation>节奏与上限</translation>
</message>
<message>
<source>Pair</source>
<translation>配对</translation>
</message>
<message>
<source>Pair with a code instead. For QR codes, use the adb in Google's newest platform-tools, unset ADB_MDNS, and run `adb kill-server` once.</source>
<translation>请改用配对码配对。如需使用二维码，请使用 Google 最新 platform-tools 中的 adb，取消设置 ADB_MDNS，并运行一次 `adb kill-server`。</translation>
</message>
<message>
<source>Pairing code</source>
<translation>配对码</translation>
</message>
<message>
<source>Pairing with {address}…</source>
<translation>正在与 {address} 配对…</translation>
</message>
<message>
<source>Pairs (*.csv *.tsv *.jsonl)</source>
<translation>配对结果 (*.csv *.tsv *.jsonl)</translation>
</message>
<message>
<source>Part of Qt itself is missing.</source>
<translation>Qt 本身缺少部分文件。</translation>
</message>
<message>
<source>Partial run</source>
<translation>部分运行</translation>
</message>
<message>
<source>Pass --auto to run unattended.</source>
<translation>传入 --auto 可在无人值守时运行。</translation>
</message>
<message>
<source>Passed</source>
<translation>通过</translation>
</message>
<message>
<source>Passed, with differences</source>
<translation>通过，但有差异</translation>
</message>
<message>
<source>Passed: {n}</source>
<translation>通过：{n}</translation>
</message>
<message>
<source>Past sessions</source>
<translation>历史会话</translation>
</message>
<message>
<source>Paste into the phone</source>
<translation>粘贴到手机</translation>
</message>
<message>
<source>Paste the copied text</source>
<translation>粘贴已复制的文本</translation>
</message>
<message>
<source>Pasted</source>
<comment>how text was entered</comment>
<translation>已粘贴</translation>
</message>
<message>
<source>Pause</source>
<translation>暂停</translation>
</message>
<message>
<source>Pause before typing into a password field</source>
<translation>在密码框中输入前暂停</translation>
</message>
<message>
<source>Paused at a failure</source>
<translation>已在失败处暂停</translation>
</message>
<message>
<source>Paying</source>
<translation>支付</translation>
</message>
<message>
<source>Perform</source>
<comment>phase</comment>
<translation>执行</translation>
</message>
<message>
<source>Performed</source>
<translation>实际执行</translation>
</message>
<message>
<source>Performing</source>
<comment>step state</comment>
<translation>执行中</translation>
</message>
<message>
<source>Performing…</source>
<translation>正在执行…</translation>
</message>
<message>
<source>Perhaps another row</source>
<translation>可能是另一行</translation>
</message>
<message>
<source>Phone</source>
<translation>手机</translation>
</message>
<message>
<source>Phones</source>
<translation>手机</translation>
</message>
<message>
<source>Pick</source>
<comment>an element</comment>
<translation>选取</translation>
</message>
<message>
<source>Picture</source>
<translation>图片</translation>
</message>
<message>
<source>Picture {n} of {count}</source>
<translation>图片 {n}/{count}</translation>
</message>
<message>
<source>Pictures</source>
<translation>截图</translation>
</message>
<message>
<source>Pictures, instructions and boxes to hit, such as ScreenSpot's. No phone is needed.</source>
<translation>图片、指令和要点中的目标框，例如 ScreenSpot。不需要手机。</translation>
</message>
<message>
<source>Pin</source>
<translation>置顶</translation>
</message>
<message>
<source>Planner</source>
<translation>规划器</translation>
</message>
<message>
<source>Planning…</source>
<translation>正在规划…</translation>
</message>
<message>
<source>Play</source>
<translation>播放</translation>
</message>
<message>
<source>Plug it in with USB debugging on, or connect it over Wi-Fi. It will show here by itself.</source>
<translation>请开启 USB 调试后插入手机，或通过 Wi-Fi 连接。连接后会自动显示在这里。</translation>
</message>
<message>
<source>Plug the phone in with USB debugging on, or connect it with `tapdeck connect` or `tapdeck pair`.</source>
<translation>请开启 USB 调试并插入手机，或用 `tapdeck connect` 或 `tapdeck pair` 连接。</translation>
</message>
<message>
<source>Plug the phone in, with a cable that carries data.</source>
<translation>用可传输数据的线缆连接手机。</translation>
</message>
<message>
<source>Point it at an anchor with keys.</source>
<translation>请让它指向含有键的锚点。</translation>
</message>
<message>
<source>Pop-up dismissed</source>
<translation>已关闭弹窗</translation>
</message>
<message>
<source>Position</source>
<translation>位置</translation>
</message>
<message>
<source>Power</source>
<translation>电源键</translation>
</message>
<message>
<source>Practice phone</source>
<translation>练习手机</translation>
</message>
<message>
<source>Practice phone (shop 2)</source>
<translation>练习手机（商店 2）</translation>
</message>
<message>
<source>Practice tasks</source>
<translation>练习任务</translation>
</message>
<message>
<source>Press Back</source>
<translation>按返回键</translation>
</message>
<message>
<source>Press Backspace</source>
<translation>按退格键</translation>
</message>
<message>
<source>Press Camera</source>
<translation>按相机键</translation>
</message>
<message>
<source>Press Delete</source>
<translation>按删除键</translation>
</message>
<message>
<source>Press Delete on {name}</source>
<translation>在{name}上按 Delete 键</translation>
</message>
<message>
<source>Press Down</source>
<translation>按向下键</translation>
</message>
<message>
<source>Press Enter</source>
<translation>按回车键</translation>
</message>
<message>
<source>Press Home</source>
<translation>按主页键</translation>
</message>
<message>
<source>Press Left</source>
<translation>按向左键</translation>
</message>
<message>
<source>Press Menu</source>
<translation>按菜单键</translation>
</message>
<message>
<source>Press Mute</source>
<translation>按静音键</translation>
</message>
<message>
<source>Press Power</source>
<translation>按电源键</translation>
</message>
<message>
<source>Press Recents</source>
<translation>按最近任务键</translation>
</message>
<message>
<source>Press Right</source>
<translation>按向右键</translation>
</message>
<message>
<source>Press Run to ask the models.</source>
<translation>点击“运行”以询问模型。</translation>
</message>
<message>
<source>Press Tab</source>
<translation>按 Tab 键</translation>
</message>
<message>
<source>Press Up</source>
<translation>按向上键</translation>
</message>
<message>
<source>Press Volume down</source>
<translation>按音量减键</translation>
</message>
<message>
<source>Press Volume up</source>
<translation>按音量加键</translation>
</message>
<message>
<source>Press its power button and unlock it. Then check again, for the checks that need a lit screen.</source>
<translation>请按电源键并解锁，然后重新检查，以完成需要亮屏的检查项。</translation>
</message>
<message>
<source>Press key</source>
<translation>按键</translation>
</message>
<message>
<source>Press the phone's Back key</source>
<translation>按手机的返回键</translation>
</message>
<message>
<source>Press {key}</source>
<translation>按 {key} 键</translation>
</message>
<message>
<source>Press {name}</source>
<translation>按下{name}</translation>
</message>
<message>
<source>Previous</source>
<comment>page</comment>
<translation>上一页</translation>
</message>
<message>
<source>Price of input</source>
<translation>输入价格</translation>
</message>
<message>
<source>Price of output</source>
<translation>输出价格</translation>
</message>
<message>
<source>Problem</source>
<translation>问题</translation>
</message>
<message>
<source>Profiles</source>
<translation>配置</translation>
</message>
<message>
<source>Progress</source>
<translation>进度</translation>
</message>
<message>
<source>Progress, as the model sees it: {verdict}. {evidence}</source>
<translation>模型对进展的判断：{verdict}。{evidence}</translation>
</message>
<message>
<source>Prompt</source>
<comment>for a model</comment>
<translation>提示词</translation>
</message>
<message>
<source>Prompt file</source>
<translation>提示词文件</translation>
</message>
<message>
<source>Proposal</source>
<translation>提议</translation>
</message>
<message>
<source>Proposal · step {number}</source>
<translation>提议 · 第 {number} 步</translation>
</message>
<message>
<source>Proposed</source>
<comment>fact</comment>
<translation>原提议</translation>
</message>
<message>
<source>Proposed: {action}</source>
<translation>原提议：{action}</translation>
</message>
<message>
<source>Proxy</source>
<translation>代理</translation>
</message>
<message>
<source>Put a backslash before a sign that is meant as text.</source>
<translation>要按原样匹配的符号，请在前面加反斜杠。</translation>
</message>
<message>
<source>Put a cell that holds a comma in quotes.</source>
<translation>含逗号的单元格请加上引号。</translation>
</message>
<message>
<source>Put a pattern with backslashes in single quotes.</source>
<translation>请给含反斜杠的正则表达式加上单引号。</translation>
</message>
<message>
<source>Put a text that holds braces in quotes.</source>
<translation>请给含花括号的文本加上引号。</translation>
</message>
<message>
<source>Put a text that starts with * in quotes.</source>
<translation>请给以 * 开头的文本加上引号。</translation>
</message>
<message>
<source>Put a text with [, { or a colon in quotes.</source>
<translation>请给含有 [、{ 或冒号的文本加上引号。</translation>
</message>
<message>
<source>Put a value that holds the delimiter in double quotes.</source>
<translation>含有分隔符的值请用双引号括起来。</translation>
</message>
<message>
<source>Put all of it inside one ${…}.</source>
<translation>请把全部内容放进同一个 ${…} 中。</translation>
</message>
<message>
<source>Put each on lines of its own.</source>
<translation>请将每条规则单独成行。</translation>
</message>
<message>
<source>Put it in [ ].</source>
<translation>请把它放在 [ ] 中。</translation>
</message>
<message>
<source>Put it in quotes.</source>
<translation>请给它加上引号。</translation>
</message>
<message>
<source>Put the script inside one, or use runScript.</source>
<translation>请把脚本放进其中，或使用 runScript。</translation>
</message>
<message>
<source>Put the whole text inside the ${…}.</source>
<translation>请把整段文本放进 ${…} 中。</translation>
</message>
<message>
<source>Put this step back</source>
<translation>恢复这一步</translation>
</message>
<message>
<source>Putting the switch back.</source>
<translation>将开关复原。</translation>
</message>
<message>
<source>Python files (*.py)</source>
<translation>Python 文件 (*.py)</translation>
</message>
<message>
<source>QR code</source>
<translation>二维码</translation>
</message>
<message>
<source>QR code for pairing</source>
<translation>配对二维码</translation>
</message>
<message>
<source>Qt's libraries were not checked, because there is no ldd.</source>
<translation>没有 ldd，因此未检查 Qt 的依赖库。</translation>
</message>
<message>
<source>Qwen2.5-VL and GUI-Owl 1, which answer in pixels</source>
<translation>Qwen2.5-VL 和 GUI-Owl 1，以像素坐标作答</translation>
</message>
<message>
<source>Qwen3-VL and later</source>
<translation>Qwen3-VL 及更新的模型</translation>
</message>
<message>
<source>Reached: {evidence}</source>
<translation>已达成：{evidence}</translation>
</message>
<message>
<source>Read from the picture, {share:.0%} sure</source>
<translation>从画面识别，置信度 {share:.0%}</translation>
</message>
<message>
<source>Reading the screen…</source>
<translation>正在读取屏幕…</translation>
</message>
<message>
<source>Reading {folder}…</source>
<translation>正在读取 {folder}…</translation>
</message>
<message>
<source>Reason</source>
<comment>audit heading</comment>
<translation>原因</translation>
</message>
<message>
<source>Reasoning tasks</source>
<translation>推理任务</translation>
</message>
<message>
<source>Recents</source>
<comment>key</comment>
<translation>最近任务</translation>
</message>
<message>
<source>Recheck</source>
<comment>phase</comment>
<translation>复查</translation>
</message>
<message>
<source>Record</source>
<comment>verb</comment>
<translation>录制</translation>
</message>
<message>
<source>Record a case by hand, with no model</source>
<translation>手动录制用例，无需模型</translation>
</message>
<message>
<source>Record by hand</source>
<translation>手动录制</translation>
</message>
<message>
<source>Record from here</source>
<translation>从此处录制</translation>
</message>
<message>
<source>Recorded by hand</source>
<translation>手动录制</translation>
</message>
<message>
<source>Recorded screens have no UI tree for the literal agent. Choose a model, or oracle.</source>
<translation>录制的屏幕没有字面智能体所需的界面树。请选择模型或先知（oracle）。</translation>
</message>
<message>
<source>Recorded screens have no apps, so they take no APK, case or replay. Choose a phone.</source>
<translation>录制屏幕没有应用，因此不能安装 APK、运行用例或回放。请选择一部手机。</translation>
</message>
<message>
<source>Recording</source>
<comment>noun</comment>
<translation>录制</translation>
</message>
<message>
<source>Recording</source>
<comment>under way</comment>
<translation>正在录制</translation>
</message>
<message>
<source>Recordings</source>
<translation>录制</translation>
</message>
<message>
<source>Recoveries</source>
<translation>恢复</translation>
</message>
<message>
<source>Recoveries</source>
<comment>audit heading</comment>
<translation>恢复次数</translation>
</message>
<message>
<source>Recovery id</source>
<comment>audit heading</comment>
<translation>恢复编号</translation>
</message>
<message>
<source>Recovery {number} begins, at the level of the action.</source>
<translation>开始第 {number} 次恢复（操作层面）。</translation>
</message>
<message>
<source>Recovery {number} begins, at the level of the subgoal.</source>
<translation>开始第 {number} 次恢复（子目标层面）。</translation>
</message>
<message>
<source>Reflector</source>
<translation>反思器</translation>
</message>
<message>
<source>Refused or hinted</source>
<translation>拒绝或提示之后</translation>
</message>
<message>
<source>Reject</source>
<translation>拒绝</translation>
</message>
<message>
<source>Reject with hint</source>
<translation>拒绝并提示</translation>
</message>
<message>
<source>Rejected</source>
<comment>step state</comment>
<translation>已拒绝</translation>
</message>
<message>
<source>Remember it until Tapdeck closes</source>
<translation>在 Tapdeck 关闭前记住</translation>
</message>
<message>
<source>Remember the targets</source>
<translation>记住目标</translation>
</message>
<message>
<source>Remembered</source>
<translation>来自记忆</translation>
</message>
<message>
<source>Remembered from {source}. No model was asked.</source>
<translation>来自{source}，没有询问模型。</translation>
</message>
<message>
<source>Remembering</source>
<translation>记忆</translation>
</message>
<message>
<source>Remove</source>
<translation>移除</translation>
</message>
<message>
<source>Remove aliases that repeat each other; use runFlow or repeat.</source>
<translation>请删除相互重复的别名，改用 runFlow 或 repeat。</translation>
</message>
<message>
<source>Remove it, and save the file as UTF-8 text.</source>
<translation>请将其删除，并把文件保存为 UTF-8 文本。</translation>
</message>
<message>
<source>Remove jsEngine.</source>
<translation>请删除 jsEngine。</translation>
</message>
<message>
<source>Remove one, or start a new command.</source>
<translation>请删除其中一个，或另起一条命令。</translation>
</message>
<message>
<source>Remove the last ---.</source>
<translation>请删除最后一个 ---。</translation>
</message>
<message>
<source>Remove the lines of ``` that came with the pasted text.</source>
<translation>请删除随粘贴内容带入的 ``` 行。</translation>
</message>
<message>
<source>Remove the link</source>
<translation>移除连线</translation>
</message>
<message>
<source>Rename</source>
<translation>重命名</translation>
</message>
<message>
<source>Rename…</source>
<translation>重命名…</translation>
</message>
<message>
<source>Repair the case</source>
<translation>修复用例</translation>
</message>
<message>
<source>Repaired {files}.</source>
<translation>已修复 {files}。</translation>
</message>
<message>
<source>Repeat {block}</source>
<translation>重复 {block}</translation>
</message>
<message>
<source>Replace</source>
<translation>替换</translation>
</message>
<message>
<source>Replace {name}?</source>
<translation>替换 {name}？</translation>
</message>
<message>
<source>Replay</source>
<comment>noun</comment>
<translation>回放</translation>
</message>
<message>
<source>Replay</source>
<comment>verb</comment>
<translation>回放</translation>
</message>
<message>
<source>Replay it now, as a trial</source>
<translation>立即试回放一次</translation>
</message>
<message>
<source>Replay of a deleted session</source>
<translation>已删除会话的回放</translation>
</message>
<message>
<source>Replay of session {id}</source>
<translation>会话 {id} 的回放</translation>
</message>
<message>
<source>Replay with no model</source>
<translation>不用模型回放</translation>
</message>
<message>
<source>Replay: {title}</source>
<translation>回放：{title}</translation>
</message>
<message>
<source>Replayed</source>
<comment>step state</comment>
<translation>已回放</translation>
</message>
<message>
<source>Replays of a session</source>
<translation>会话回放</translation>
</message>
<message>
<source>Reply</source>
<comment>noun</comment>
<translation>回复</translation>
</message>
<message>
<source>Report</source>
<translation>报告</translation>
</message>
<message>
<source>Requests</source>
<translation>请求</translation>
</message>
<message>
<source>Requests with words read from the picture: {n}</source>
<translation>含有从图片中识别出的文字的请求：{n}</translation>
</message>
<message>
<source>Rerun failed</source>
<translation>重跑失败用例</translation>
</message>
<message>
<source>Reset the practice phone</source>
<translation>重置练习手机</translation>
</message>
<message>
<source>Restart the phone. If that does not help, send us a report from this check.</source>
<translation>请重启手机。如果仍然不行，请把这次检查的报告发给我们。</translation>
</message>
<message>
<source>Restore defaults</source>
<translation>恢复默认设置</translation>
</message>
<message>
<source>Result</source>
<translation>结果</translation>
</message>
<message>
<source>Resume</source>
<translation>继续</translation>
</message>
<message>
<source>Resume the run</source>
<translation>继续运行</translation>
</message>
<message>
<source>Resume this run</source>
<translation>继续这次运行</translation>
</message>
<message>
<source>Resume…</source>
<translation>继续…</translation>
</message>
<message>
<source>Retries</source>
<translation>重试次数</translation>
</message>
<message>
<source>Retries: </source>
<translation>重试：</translation>
</message>
<message>
<source>Retry {block}</source>
<translation>重试 {block}</translation>
</message>
<message>
<source>Review</source>
<comment>phase</comment>
<translation>审核</translation>
</message>
<message>
<source>Review</source>
<comment>verb</comment>
<translation>审核</translation>
</message>
<message>
<source>Review a run to its end, or judge it a success, and its steps are kept here.</source>
<translation>把一次运行审核到结束，或判定它成功，它的步骤就会保存在这里。</translation>
</message>
<message>
<source>Review each step</source>
<translation>逐步审核</translation>
</message>
<message>
<source>Review each step. A task that you correct counts as assisted</source>
<translation>逐步审核。经你纠正的任务计为人工协助</translation>
</message>
<message>
<source>Review the proposal in the Operate view.</source>
<translation>请在“操作台”中审核这条提议。</translation>
</message>
<message>
<source>Review the repair…</source>
<translation>审核修复…</translation>
</message>
<message>
<source>Rewarded, but not finished</source>
<translation>获得奖励但未结束</translation>
</message>
<message>
<source>Right</source>
<comment>key</comment>
<translation>右</translation>
</message>
<message>
<source>Right.</source>
<translation>正确。</translation>
</message>
<message>
<source>Risk</source>
<translation>风险</translation>
</message>
<message>
<source>Risky controls left alone: {n}.</source>
<translation>已跳过的风险控件：{n} 个。</translation>
</message>
<message>
<source>Rounds</source>
<translation>轮数</translation>
</message>
<message>
<source>Route</source>
<translation>路线</translation>
</message>
<message>
<source>Run</source>
<comment>verb</comment>
<translation>运行</translation>
</message>
<message>
<source>Run a benchmark</source>
<translation>运行基准测试</translation>
</message>
<message>
<source>Run a benchmark…</source>
<translation>运行基准测试…</translation>
</message>
<message>
<source>Run a folder of cases on one phone or several. Runs from the command line show here too.</source>
<translation>在一部或多部手机上运行一个文件夹的用例。命令行发起的运行也会显示在这里。</translation>
</message>
<message>
<source>Run a suite</source>
<translation>运行套件</translation>
</message>
<message>
<source>Run a suite…</source>
<translation>运行套件…</translation>
</message>
<message>
<source>Run again</source>
<translation>再次运行</translation>
</message>
<message>
<source>Run all</source>
<translation>全部运行</translation>
</message>
<message>
<source>Run an example. It needs no phone and no model.</source>
<translation>运行一个示例，无需手机和模型。</translation>
</message>
<message>
<source>Run every case on each phone</source>
<translation>在每部手机上运行所有用例</translation>
</message>
<message>
<source>Run from here</source>
<translation>从此处运行</translation>
</message>
<message>
<source>Run it where someone can approve it, or pass {flag}.</source>
<translation>请在有人能批准的环境中运行，或加上 {flag}。</translation>
</message>
<message>
<source>Run or continue, and take one step</source>
<translation>运行或继续；单步执行</translation>
</message>
<message>
<source>Run the case in the window, where a person can judge it.</source>
<translation>请在窗口中运行此用例，由人来判断。</translation>
</message>
<message>
<source>Run the example: {title}</source>
<translation>运行示例：{title}</translation>
</message>
<message>
<source>Run the selection</source>
<translation>运行所选步骤</translation>
</message>
<message>
<source>Run the verifier</source>
<translation>运行验证器</translation>
</message>
<message>
<source>Run this benchmark's code?</source>
<translation>要运行该基准的代码吗？</translation>
</message>
<message>
<source>Run to the cursor</source>
<translation>运行到光标处</translation>
</message>
<message>
<source>Run to the end</source>
<translation>运行到结束</translation>
</message>
<message>
<source>Run {block}</source>
<translation>运行 {block}</translation>
</message>
<message>
<source>Run {command}</source>
<translation>运行 {command}</translation>
</message>
<message>
<source>Running</source>
<translation>运行中</translation>
</message>
<message>
<source>Runs</source>
<comment>noun</comment>
<translation>运行</translation>
</message>
<message>
<source>Runs of a case</source>
<translation>用例运行</translation>
</message>
<message>
<source>Runs of an agent</source>
<translation>智能体运行</translation>
</message>
<message>
<source>Runtime</source>
<translation>运行时</translation>
</message>
<message>
<source>SCRCPY_SERVER_PATH names {path}, which cannot be read. Correct it, or unset it.</source>
<translation>无法读取 SCRCPY_SERVER_PATH 指定的 {path}。请改正或取消该变量。</translation>
</message>
<message>
<source>Samples</source>
<translation>样本</translation>
</message>
<message>
<source>Save</source>
<translation>保存</translation>
</message>
<message>
<source>Save a report</source>
<translation>保存报告</translation>
</message>
<message>
<source>Save a report…</source>
<translation>保存报告…</translation>
</message>
<message>
<source>Save as CSV</source>
<translation>保存为 CSV</translation>
</message>
<message>
<source>Save as case</source>
<translation>保存为用例</translation>
</message>
<message>
<source>Save as case…</source>
<translation>保存为用例…</translation>
</message>
<message>
<source>Save it as UTF-8.</source>
<translation>请将它另存为 UTF-8。</translation>
</message>
<message>
<source>Save or discard your changes to {name} first.</source>
<translation>请先保存或放弃对 {name} 的修改。</translation>
</message>
<message>
<source>Save the chosen tasks with their hash, so that later runs cannot differ</source>
<translation>保存所选任务及其哈希值，使之后的运行不能偏离</translation>
</message>
<message>
<source>Save the flow in a file.</source>
<translation>请将流程保存到文件中。</translation>
</message>
<message>
<source>Save the screen as {path}</source>
<translation>将屏幕保存为 {path}</translation>
</message>
<message>
<source>Save the screen in your Pictures folder, with secrets painted out</source>
<translation>将屏幕保存到“图片”文件夹，机密会被涂掉</translation>
</message>
<message>
<source>Save the submission</source>
<translation>保存提交包</translation>
</message>
<message>
<source>Save this table as CSV…</source>
<translation>将此表保存为 CSV…</translation>
</message>
<message>
<source>Saved as {path}.</source>
<translation>已保存为 {path}。</translation>
</message>
<message>
<source>Saved {path}.</source>
<translation>已保存 {path}。</translation>
</message>
<message>
<source>Saved {path}. Examples: {n}, of which a person decided {person}.</source>
<translation>已保存 {path}。共 {n} 条样本，其中 {person} 条由人决定。</translation>
</message>
<message>
<source>Saving</source>
<translation>保存</translation>
</message>
<message>
<source>Say what the agent should do.</source>
<translation>请写明智能体要做什么。</translation>
</message>
<message>
<source>Score an agent on the practice tasks, on your own, or on a published benchmark.</source>
<translation>用练习任务、你自己的任务或公开的基准给智能体评分。</translation>
</message>
<message>
<source>Score an agent…</source>
<translation>为智能体评分…</translation>
</message>
<message>
<source>Scores</source>
<translation>得分</translation>
</message>
<message>
<source>Screen</source>
<comment>picture</comment>
<translation>屏幕</translation>
</message>
<message>
<source>Screen graph</source>
<translation>屏幕图</translation>
</message>
<message>
<source>Screens of the app: {screens}. Trajectories: {trajectories}.</source>
<translation>该应用的屏幕：{screens} 个。轨迹：{trajectories} 条。</translation>
</message>
<message>
<source>Screens that could not be reached again: {n}.</source>
<translation>无法再次到达的屏幕：{n} 个。</translation>
</message>
<message>
<source>Screens with no UI tree, which need a model: {n}.</source>
<translation>没有界面树、需要模型的屏幕：{n} 个。</translation>
</message>
<message>
<source>Screens: {screens} · Actions: {actions} · Tasks: {tasks}</source>
<translation>屏幕：{screens} · 动作：{actions} · 任务：{tasks}</translation>
</message>
<message>
<source>Screenshot</source>
<translation>截图</translation>
</message>
<message>
<source>Screenshots…</source>
<translation>截图…</translation>
</message>
<message>
<source>Scroll down</source>
<translation>向下滚动</translation>
</message>
<message>
<source>Scroll the target into the clear</source>
<translation>滚动以露出目标</translation>
</message>
<message>
<source>Scroll to {element}</source>
<translation>滚动到{element}</translation>
</message>
<message>
<source>Scroll until it is visible</source>
<translation>滚动直到它可见</translation>
</message>
<message>
<source>Search</source>
<translation>搜索</translation>
</message>
<message>
<source>Search instructions, notes and apps</source>
<translation>搜索指令、备注和应用</translation>
</message>
<message>
<source>Search names, instructions, steps and hints</source>
<translation>搜索名称、指令、步骤和提示</translation>
</message>
<message>
<source>Search text, id or class</source>
<translation>搜索文字、id 或类名</translation>
</message>
<message>
<source>Searching</source>
<translation>搜索</translation>
</message>
<message>
<source>Seconds</source>
<comment>audit heading</comment>
<translation>耗时（秒）</translation>
</message>
<message>
<source>Secret</source>
<translation>机密</translation>
</message>
<message>
<source>Seed</source>
<translation>随机种子</translation>
</message>
<message>
<source>Seen in a toast.</source>
<translation>出现在 Toast 消息中。</translation>
</message>
<message>
<source>Sees</source>
<translation>可见内容</translation>
</message>
<message>
<source>Select by text or id.</source>
<translation>请按 text 或 id 选择。</translation>
</message>
<message>
<source>Select the steps first.</source>
<translation>请先选择步骤。</translation>
</message>
<message>
<source>Select whole steps of one block, in a file that has no problems.</source>
<translation>请在没有问题的文件中，选择同一个块内的完整步骤。</translation>
</message>
<message>
<source>Selector</source>
<translation>选择器</translation>
</message>
<message>
<source>Send</source>
<translation>发送</translation>
</message>
<message>
<source>Sending</source>
<translation>发送</translation>
</message>
<message>
<source>Server address</source>
<translation>服务器地址</translation>
</message>
<message>
<source>Session</source>
<translation>会话</translation>
</message>
<message>
<source>Session {id}</source>
<translation>会话 {id}</translation>
</message>
<message>
<source>Session {id} came from a bundle, so its case is on another computer. Export it as a flow, and run that.</source>
<translation>会话 {id} 来自证据包，它的用例在另一台电脑上。请将它导出为流程，再运行该流程。</translation>
</message>
<message>
<source>Session {id} did nothing on the phone, so there is nothing to replay.</source>
<translation>会话 {id} 没有在手机上执行任何操作，没有可回放的内容。</translation>
</message>
<message>
<source>Session {id} found nothing to repair. Give the session of a healed or failed case.</source>
<translation>会话 {id} 没有发现可修复的内容。请指定已自愈或失败的用例的会话。</translation>
</message>
<message>
<source>Session {id} has finished its task. Give an instruction to follow it.</source>
<translation>会话 {id} 已完成任务。请给出接下来的指令。</translation>
</message>
<message>
<source>Session {id} has no step that can be used, so it has no case.</source>
<translation>会话 {id} 没有可用的步骤，因此没有生成用例。</translation>
</message>
<message>
<source>Session {id} has no step {number}.</source>
<translation>会话 {id} 没有第 {number} 步。</translation>
</message>
<message>
<source>Session {id} has no video. Switch video on, and run it again.</source>
<translation>会话 {id} 没有视频。请开启录像后重新运行。</translation>
</message>
<message>
<source>Session {id} has {n} steps, and the contest stops after {most}. Record it in parts.</source>
<translation>会话 {id} 有 {n} 步，而比赛最多运行 {most} 步。请分段录制。</translation>
</message>
<message>
<source>Session {id} is a run of the case {path}. Use that file.</source>
<translation>会话 {id} 是用例 {path} 的一次运行。请使用该文件。</translation>
</message>
<message>
<source>Session {id} is not a run that has ended. Choose one that is.</source>
<translation>会话 {id} 不是已结束的运行。请另选一个。</translation>
</message>
<message>
<source>Session {id} is still running. Replay it when it has ended.</source>
<translation>会话 {id} 仍在运行。请在其结束后再回放。</translation>
</message>
<message>
<source>Session {id} is still running. Use it when it has ended.</source>
<translation>会话 {id} 仍在运行。请在它结束后再使用。</translation>
</message>
<message>
<source>Session {id} only served to make a screen graph. Choose a run or a recording.</source>
<translation>会话 {id} 仅用于生成屏幕图。请选择一次运行或录制。</translation>
</message>
<message>
<source>Session {id} was resumed as session {later}. Continue that one.</source>
<translation>会话 {id} 已由会话 {later} 继续。请接续后者。</translation>
</message>
<message>
<source>Session {session} did nothing on the phone. Choose another.</source>
<translation>会话 {session} 没有在手机上执行任何操作。请选择其他会话。</translation>
</message>
<message>
<source>Session {session} has no pictures. Choose another.</source>
<translation>会话 {session} 没有截图。请另选一个。</translation>
</message>
<message>
<source>Session {session} is being replayed. Stop the replay first.</source>
<translation>会话 {session} 正在回放。请先停止回放。</translation>
</message>
<message>
<source>Session {session} is still running. Judge it when it has ended.</source>
<translation>会话 {session} 仍在运行。请在结束后再评判。</translation>
</message>
<message>
<source>Session {session} is still running. Stop it first.</source>
<translation>会话 {session} 仍在运行。请先停止。</translation>
</message>
<message>
<source>Sessions</source>
<translation>会话</translation>
</message>
<message>
<source>Sessions and files</source>
<translation>会话和文件</translation>
</message>
<message>
<source>Sessions or files…</source>
<translation>会话或文件…</translation>
</message>
<message>
<source>Sessions {first} to {last}</source>
<translation>第 {first} 至 {last} 个会话</translation>
</message>
<message>
<source>Set it further out, or write its value.</source>
<translation>请在更外层设置它，或直接写出它的值。</translation>
</message>
<message>
<source>Set subgoals, and check the claim of done</source>
<translation>设定子目标，并核实完成声明</translation>
</message>
<message>
<source>Set the location to {position}</source>
<translation>将位置设为 {position}</translation>
</message>
<message>
<source>Set the permissions of {appId}</source>
<translation>设置 {appId} 的权限</translation>
</message>
<message>
<source>Set up {task}</source>
<translation>初始化 {task}</translation>
</message>
<message>
<source>Set {name} in the environment, or store it with `tapdeck secrets set {name}`.</source>
<translation>请设置环境变量 {name}，或用 `tapdeck secrets set {name}` 保存它。</translation>
</message>
<message>
<source>Setting the location needs Android 12 or later. Use a newer phone.</source>
<translation>设置位置需要 Android 12 或更高版本。请使用更新的手机。</translation>
</message>
<message>
<source>Setting up</source>
<translation>设置</translation>
</message>
<message>
<source>Settings</source>
<translation>设置</translation>
</message>
<message>
<source>Settings that differ</source>
<translation>不同的设置</translation>
</message>
<message>
<source>Settle</source>
<comment>phase</comment>
<translation>等待稳定</translation>
</message>
<message>
<source>Several agents must be endpoints of one model, but these differ in {names}. Run each by itself, and compare the runs.</source>
<translation>多个智能体必须是同一模型的不同接口，但它们的 {names} 不同。请分别运行，再比较结果。</translation>
</message>
<message>
<source>Several phones are attached: {attached}. Choose one in the phone menu, or with --device or ANDROID_SERIAL.</source>
<translation>已连接多部手机：{attached}。请在手机菜单中，或用 --device、ANDROID_SERIAL 选择一部。</translation>
</message>
<message>
<source>Share</source>
<translation>分享</translation>
</message>
<message>
<source>Sharing</source>
<translation>分享</translation>
</message>
<message>
<source>Shift+Enter adds a line.</source>
<translation>按 Shift+Enter 换行。</translation>
</message>
<message>
<source>Show Tapdeck's words…</source>
<translation>查看内置词语…</translation>
</message>
<message>
<source>Show another phone too</source>
<translation>同时显示另一部手机</translation>
</message>
<message>
<source>Show each action for</source>
<translation>每个操作的预览时长</translation>
</message>
<message>
<source>Show the folder</source>
<translation>显示文件夹</translation>
</message>
<message>
<source>Show the suite run</source>
<translation>查看套件运行</translation>
</message>
<message>
<source>Show the whole graph</source>
<translation>显示整张图</translation>
</message>
<message>
<source>Showing {model} the practice phone…</source>
<translation>正在向 {model} 展示练习手机…</translation>
</message>
<message>
<source>Sign in and buy tea</source>
<translation>登录并购买茶叶</translation>
</message>
<message>
<source>Sign in to the shop with the demo account and buy the cheapest green tea</source>
<translation>用 demo 账号登录 Shop，购买最便宜的绿茶</translation>
</message>
<message>
<source>Simulated</source>
<translation>模拟</translation>
</message>
<message>
<source>Single-app tasks</source>
<translation>单应用任务</translation>
</message>
<message>
<source>Six digits</source>
<translation>六位数字</translation>
</message>
<message>
<source>Skipped</source>
<translation>已跳过</translation>
</message>
<message>
<source>Slower</source>
<translation>变慢</translation>
</message>
<message>
<source>Some commands could not be written, and are only comments in the flow.</source>
<translation>有些命令无法写出，在流程中只是注释。</translation>
</message>
<message>
<source>Some texts were read from the picture, since no UI tree has them. Their commands are marked “by sight”, and need Tapdeck: Maestro cannot find them.</source>
<translation>有些文字不在界面树中，是从画面识别的。相应命令标有“by sight”，只能用 Tapdeck 运行，Maestro 找不到它们。</translation>
</message>
<message>
<source>Some words were read from the picture, since no UI tree has them.</source>
<translation>有些文字不在界面树中，是从画面识别的。</translation>
</message>
<message>
<source>Something needs mending. Each problem comes with its fix.</source>
<translation>有问题需要处理。每个问题都附有解决方法。</translation>
</message>
<message>
<source>Source</source>
<comment>audit heading</comment>
<translation>来源</translation>
</message>
<message>
<source>Source</source>
<comment>element</comment>
<translation>来源</translation>
</message>
<message>
<source>Source: {name}</source>
<translation>来源：{name}</translation>
</message>
<message>
<source>Sources of actions</source>
<translation>动作的起点</translation>
</message>
<message>
<source>Spell out the steps, such as: open Settings; tap Bluetooth</source>
<translation>逐条写出步骤，例如：打开 Settings；点击 Bluetooth</translation>
</message>
<message>
<source>Split it up with runFlow.</source>
<translation>请用 runFlow 拆分。</translation>
</message>
<message>
<source>Split off</source>
<translation>拆分</translation>
</message>
<message>
<source>Start a run</source>
<translation>开始运行</translation>
</message>
<message>
<source>Start each task with “- instruction:”, or name a table .csv.</source>
<translation>每个任务请以“- instruction:”开头；如果是表格，请用 .csv 作扩展名。</translation>
</message>
<message>
<source>Start each with a dash and a space.</source>
<translation>每条命令请以短横线加空格开头。</translation>
</message>
<message>
<source>Start it with --limit-mm-per-prompt at 5 pictures, or Tapdeck sends fewer than some dialects have.</source>
<translation>启动时请把 --limit-mm-per-prompt 设为 5 张图片，否则 Tapdeck 发送的图片会少于某些方言的默认数量。</translation>
</message>
<message>
<source>Start it, or change its address in the window, under “Connect a phone”.</source>
<translation>请启动它，或在窗口的“连接手机”中修改其地址。</translation>
</message>
<message>
<source>Start it, or check ANDROID_ADB_SERVER_HOST and ANDROID_ADB_SERVER_PORT.</source>
<translation>请启动它，或检查 ANDROID_ADB_SERVER_HOST 和 ANDROID_ADB_SERVER_PORT。</translation>
</message>
<message>
<source>Start it, or correct its address. If another program has its port, close that program.</source>
<translation>请启动它，或修正其地址。如果端口被其他程序占用，请关闭该程序。</translation>
</message>
<message>
<source>Start one…</source>
<translation>新建…</translation>
</message>
<message>
<source>Start recording {path}</source>
<translation>开始录制 {path}</translation>
</message>
<message>
<source>Start tasks here</source>
<translation>设为任务起点</translation>
</message>
<message>
<source>Start with a line such as “appId: com.example.app”, then a line of ---, then the commands.</source>
<translation>请先写一行“appId: com.example.app”，再写一行 ---，然后写命令。</translation>
</message>
<message>
<source>Started</source>
<translation>开始时间</translation>
</message>
<message>
<source>Started {package}, but {front} is in front.</source>
<translation>已启动 {package}，但前台是 {front}。</translation>
</message>
<message>
<source>Started {package}.</source>
<translation>已启动 {package}。</translation>
</message>
<message>
<source>Starting…</source>
<translation>正在启动…</translation>
</message>
<message>
<source>State</source>
<comment>element</comment>
<translation>状态</translation>
</message>
<message>
<source>State tasks</source>
<translation>状态类任务</translation>
</message>
<message>
<source>Step</source>
<comment>audit heading</comment>
<translation>步骤</translation>
</message>
<message>
<source>Step</source>
<comment>verb</comment>
<translation>单步</translation>
</message>
<message>
<source>Step accuracy</source>
<translation>步骤准确率</translation>
</message>
<message>
<source>Step budget</source>
<translation>步数上限</translation>
</message>
<message>
<source>Step {number}</source>
<translation>第 {number} 步</translation>
</message>
<message>
<source>Step {number} is a drag. Maestro has none, so it is a slow swipe.</source>
<translation>步骤 {number} 是拖动。Maestro 不支持拖动，已改为慢速滑动。</translation>
</message>
<message>
<source>Step {number} is saved as a point, since nothing there has a name.</source>
<translation>步骤 {number} 以坐标保存，因为该处没有带名称的元素。</translation>
</message>
<message>
<source>Step {number} of at most {limit}</source>
<translation>第 {number} 步，最多 {limit} 步</translation>
</message>
<message>
<source>Step {number}, {title}, is left out: Maestro cannot do it.</source>
<translation>已略去步骤 {number}（{title}）：Maestro 无法执行。</translation>
</message>
<message>
<source>Step {number}, {title}: {note}</source>
<translation>步骤 {number}（{title}）：{note}</translation>
</message>
<message>
<source>Step {number}: {title}</source>
<translation>第 {number} 步：{title}</translation>
</message>
<message>
<source>Step-GUI and GELab-Zero, from StepFun</source>
<translation>阶跃星辰的 Step-GUI 和 GELab-Zero</translation>
</message>
<message>
<source>Stepping through</source>
<translation>单步运行</translation>
</message>
<message>
<source>Steps</source>
<translation>步骤</translation>
</message>
<message>
<source>Steps and pictures</source>
<translation>步骤和图片</translation>
</message>
<message>
<source>Steps in all</source>
<translation>步骤总数</translation>
</message>
<message>
<source>Steps passed</source>
<translation>通过的步骤</translation>
</message>
<message>
<source>Steps to reproduce:</source>
<translation>复现步骤：</translation>
</message>
<message>
<source>Still failing</source>
<translation>仍然失败</translation>
</message>
<message>
<source>Stop</source>
<translation>停止</translation>
</message>
<message>
<source>Stop all</source>
<translation>全部停止</translation>
</message>
<message>
<source>Stop before</source>
<translation>止于此任务之前</translation>
</message>
<message>
<source>Stop recording</source>
<translation>停止录制</translation>
</message>
<message>
<source>Stop the run</source>
<translation>停止运行</translation>
</message>
<message>
<source>Stop the suite</source>
<translation>停止套件</translation>
</message>
<message>
<source>Stop trying</source>
<translation>停止重试</translation>
</message>
<message>
<source>Stop {appId}</source>
<translation>停止 {appId}</translation>
</message>
<message>
<source>Stop {app}</source>
<translation>停止 {app}</translation>
</message>
<message>
<source>Stop {phone}</source>
<translation>停止 {phone}</translation>
</message>
<message>
<source>Stopped</source>
<translation>已停止</translation>
</message>
<message>
<source>Stopped before it began.</source>
<translation>尚未开始即已停止。</translation>
</message>
<message>
<source>Stopped by the operator.</source>
<translation>已被操作员停止。</translation>
</message>
<message>
<source>Store it with `tapdeck secrets set {name}`.</source>
<translation>请用 `tapdeck secrets set {name}` 保存它。</translation>
</message>
<message>
<source>Stream</source>
<comment>verb</comment>
<translation>流式输出</translation>
</message>
<message>
<source>Strict rescue</source>
<comment>audit heading</comment>
<translation>严格挽救</translation>
</message>
<message>
<source>Strike this step out</source>
<translation>划掉这一步</translation>
</message>
<message>
<source>Struck out</source>
<translation>已划掉</translation>
</message>
<message>
<source>Sub-flow</source>
<translation>子流程</translation>
</message>
<message>
<source>Subgoal abandoned: {text} ({evidence})</source>
<translation>子目标已放弃：{text}（{evidence}）</translation>
</message>
<message>
<source>Subgoal reached: {text} ({evidence})</source>
<translation>子目标已达成：{text}（{evidence}）</translation>
</message>
<message>
<source>Subgoal refused: {text} ({evidence})</source>
<translation>子目标被驳回：{text}（{evidence}）</translation>
</message>
<message>
<source>Subgoal set: {text} ({evidence})</source>
<translation>子目标已设定：{text}（{evidence}）</translation>
</message>
<message>
<source>Subgoals · {reached} of {total} reached</source>
<translation>子目标 · 已达成 {reached}/{total}</translation>
</message>
<message>
<source>Submit by {name}</source>
<translation>通过{name}提交</translation>
</message>
<message>
<source>Success rate</source>
<translation>成功率</translation>
</message>
<message>
<source>Success, with 95% intervals</source>
<translation>成功率及 95% 置信区间</translation>
</message>
<message>
<source>Suite run</source>
<translation>套件运行</translation>
</message>
<message>
<source>Suite runs</source>
<translation>套件运行记录</translation>
</message>
<message>
<source>Suites</source>
<translation>套件</translation>
</message>
<message>
<source>Suites, and the overview of the phones</source>
<translation>套件；手机总览</translation>
</message>
<message>
<source>Summary</source>
<translation>汇总</translation>
</message>
<message>
<source>Swipe</source>
<translation>滑动</translation>
</message>
<message>
<source>Swipe down</source>
<translation>向下滑动</translation>
</message>
<message>
<source>Swipe left</source>
<translation>向左滑动</translation>
</message>
<message>
<source>Swipe right</source>
<translation>向右滑动</translation>
</message>
<message>
<source>Swipe up</source>
<translation>向上滑动</translation>
</message>
<message>
<source>Swipe {direction}</source>
<translation>滑动 {direction}</translation>
</message>
<message>
<source>Swipe {name}</source>
<translation>滑动{name}</translation>
</message>
<message>
<source>Switch airplane mode off</source>
<translation>关闭飞行模式</translation>
</message>
<message>
<source>Switch airplane mode on</source>
<translation>开启飞行模式</translation>
</message>
<message>
<source>Switch auto-run on or off</source>
<translation>开启或关闭自动运行</translation>
</message>
<message>
<source>Switch dark mode off</source>
<translation>关闭深色模式</translation>
</message>
<message>
<source>Switch dark mode on</source>
<translation>开启深色模式</translation>
</message>
<message>
<source>Switch off</source>
<translation>停用</translation>
</message>
<message>
<source>Switch off “Verify apps over USB” in the phone's developer options.</source>
<translation>请在手机的“开发者选项”中关闭“通过 USB 验证应用”。</translation>
</message>
<message>
<source>Switch on</source>
<translation>启用</translation>
</message>
<message>
<source>Switch on its wireless debugging and connect it again, or disconnect it to forget it.</source>
<translation>请开启其无线调试并重新连接，或断开连接以将其移除。</translation>
</message>
<message>
<source>Tab</source>
<comment>key</comment>
<translation>Tab</translation>
</message>
<message>
<source>Tags</source>
<translation>标签</translation>
</message>
<message>
<source>Take care: {reason}</source>
<translation>请注意：{reason}</translation>
</message>
<message>
<source>Take over</source>
<translation>接管</translation>
</message>
<message>
<source>Take over. To hand back, press F6 first</source>
<translation>接管。要交还，请先按 F6</translation>
</message>
<message>
<source>Take the repeat out of the repeated group, or put a backslash before literal brackets.</source>
<translation>请去掉重复分组内部的重复，或在表示字面含义的括号前加反斜杠。</translation>
</message>
<message>
<source>Taken as a wait: {problem}.</source>
<translation>已按等待处理：{problem}。</translation>
</message>
<message>
<source>Taking notes…</source>
<translation>正在记笔记…</translation>
</message>
<message>
<source>Tap</source>
<translation>点击</translation>
</message>
<message>
<source>Tap at {x}, {y}</source>
<translation>点击 ({x}, {y})</translation>
</message>
<message>
<source>Tap it</source>
<translation>点击它</translation>
</message>
<message>
<source>Tap risky controls too</source>
<translation>也点按有风险的控件</translation>
</message>
<message>
<source>Tap the app in Android's chooser with an optional tapOn.</source>
<translation>请用可选的 tapOn 在 Android 的应用选择框中点击该应用。</translation>
</message>
<message>
<source>Tap {element}</source>
<translation>点击{element}</translation>
</message>
<message>
<source>Tap {target}</source>
<translation>点击{target}</translation>
</message>
<message>
<source>Tapdeck always waits until nothing covers the target, and taps once.</source>
<translation>Tapdeck 总是等到目标不被遮挡，并且只点按一次。</translation>
</message>
<message>
<source>Tapdeck cannot tell whether the app crashed. {cause}</source>
<translation>Tapdeck 无法判断应用是否崩溃。{cause}</translation>
</message>
<message>
<source>Tapdeck does not speak scrcpy {version}. Use one of {versions}.</source>
<translation>Tapdeck 不支持 scrcpy {version}。请使用以下版本之一：{versions}。</translation>
</message>
<message>
<source>Tapdeck drives Android apps only. Give appId.</source>
<translation>Tapdeck 只能操作 Android 应用。请提供 appId。</translation>
</message>
<message>
<source>Tapdeck ended before the run did.</source>
<translation>Tapdeck 在运行结束前已退出。</translation>
</message>
<message>
<source>Tapdeck met an unexpected error ({kind}), and could not write its log file.</source>
<translation>Tapdeck 遇到意外错误（{kind}），且无法写入日志文件。</translation>
</message>
<message>
<source>Tapdeck met an unexpected error ({kind}). Nothing is lost. The details are in {path}</source>
<translation>Tapdeck 遇到意外错误（{kind}）。数据没有丢失。详情见 {path}</translation>
</message>
<message>
<source>Tapdeck met an unexpected error.</source>
<translation>Tapdeck 遇到意外错误。</translation>
</message>
<message>
<source>Tapdeck never taps twice, since a second tap can pay twice. Use retry.</source>
<translation>Tapdeck 从不自动再点一次，以免重复付款。请使用 retry。</translation>
</message>
<message>
<source>Tapdeck sees a web page as Android's accessibility shows it, which may be less.</source>
<translation>Tapdeck 通过 Android 的无障碍功能查看网页，看到的内容可能更少。</translation>
</message>
<message>
<source>Tapdeck sets {name} itself, so it cannot be given. Leave it out.</source>
<translation>{name} 由 Tapdeck 自行设置，不能指定。请去掉它。</translation>
</message>
<message>
<source>Tapdeck taps the app's controls on {phone}, and leaves alone what the risk rules name. Other taps may still change the app's data, so use a test account.</source>
<translation>Tapdeck 会在{phone}上逐个点按应用的控件，并跳过风险规则指出的控件。其他点按仍可能改变应用数据，请使用测试账号。</translation>
</message>
<message>
<source>Tapdeck waits for the screen to rest, within its own limit.</source>
<translation>Tapdeck 会在自己的时限内等待屏幕静止。</translation>
</message>
<message>
<source>Tapdeck's JavaScript has no Intl or locales. Build the text from its parts.</source>
<translation>Tapdeck 的 JavaScript 不支持 Intl 和区域设置。请用各个部分拼出文本。</translation>
</message>
<message>
<source>Tapdeck's faker has no {name}. The manual lists what it has.</source>
<translation>Tapdeck 的 faker 没有 {name}。手册列出了可用的调用。</translation>
</message>
<message>
<source>Tapdeck's words</source>
<translation>内置词语</translation>
</message>
<message>
<source>Target</source>
<translation>目标</translation>
</message>
<message>
<source>Targets of actions</source>
<translation>动作的终点</translation>
</message>
<message>
<source>Task</source>
<translation>任务</translation>
</message>
<message>
<source>Task</source>
<comment>audit heading</comment>
<translation>任务</translation>
</message>
<message>
<source>Task file</source>
<translation>任务文件</translation>
</message>
<message>
<source>Task ids</source>
<translation>任务编号</translation>
</message>
<message>
<source>Task list</source>
<translation>任务列表</translation>
</message>
<message>
<source>Task {id} cannot be frozen. {problem}</source>
<translation>任务 {id} 无法冻结。{problem}</translation>
</message>
<message>
<source>Task {id} has changed since {path} judged it. Use a new folder.</source>
<translation>任务 {id} 在 {path} 判定之后已被修改。请使用新的文件夹。</translation>
</message>
<message>
<source>Task {id} has no trajectory file, because its query cannot be a folder's name here.</source>
<translation>任务 {id} 没有轨迹文件，因为它的指令在本机不能用作文件夹名。</translation>
</message>
<message>
<source>Tasks</source>
<translation>任务</translation>
</message>
<message>
<source>Tasks frozen: {n}. The list's hash is {hash}.</source>
<translation>已冻结 {n} 个任务。列表的哈希值是 {hash}。</translation>
</message>
<message>
<source>Tasks scored in both: {n}. B less A is {difference:+.1%}, with a 95% interval of {low:+.1%} to {high:+.1%}.</source>
<translation>两次都计分的任务：{n} 个。B 减 A 为 {difference:+.1%}，95% 区间为 {low:+.1%} 到 {high:+.1%}。</translation>
</message>
<message>
<source>Tasks waiting for you: {ids}.</source>
<translation>正在等你处理的任务：{ids}。</translation>
</message>
<message>
<source>Tasks with an answer need the extractor. Set ANSWER_EXTRACTOR_API_BASE, ANSWER_EXTRACTOR_API_KEY and ANSWER_EXTRACTOR_MODEL_NAME.</source>
<translation>带答案的任务需要答案提取器。请设置 ANSWER_EXTRACTOR_API_BASE、ANSWER_EXTRACTOR_API_KEY 和 ANSWER_EXTRACTOR_MODEL_NAME。</translation>
</message>
<message>
<source>Tasks with no reasoning</source>
<translation>非推理任务</translation>
</message>
<message>
<source>Tasks {ids} cannot be passed: {why}.</source>
<translation>任务 {ids} 无法通过：{why}。</translation>
</message>
<message>
<source>Tasks {ids} have a milestone on the first screen, which any agent hits.</source>
<translation>任务 {ids} 有里程碑位于起始屏幕，任何智能体都会命中。</translation>
</message>
<message>
<source>Tell from the file</source>
<translation>根据文件判断</translation>
</message>
<message>
<source>Temperature</source>
<translation>温度</translation>
</message>
<message>
<source>Test</source>
<comment>verb</comment>
<translation>测试</translation>
</message>
<message>
<source>Text</source>
<translation>文本</translation>
</message>
<message>
<source>Text can be read from screens that have no UI tree.</source>
<translation>可以识别没有界面树的屏幕上的文字。</translation>
</message>
<message>
<source>Text cannot be read from screens that have no UI tree, because {reason}.</source>
<translation>无法识别没有界面树的屏幕上的文字，因为{reason}。</translation>
</message>
<message>
<source>Text outside ${…} is always true.</source>
<translation>${…} 之外的文本总是为真。</translation>
</message>
<message>
<source>Text to type</source>
<translation>要输入的文本</translation>
</message>
<message>
<source>That element has no text or id to know it by. Choose another.</source>
<translation>该元素没有可供识别的文本或 ID，请另选一个。</translation>
</message>
<message>
<source>That is no pop-up with words of its own. Pick the button that closes one.</source>
<translation>这不是带有独立文字的弹窗。请选取用于关闭弹窗的按钮。</translation>
</message>
<message>
<source>That is the limit, so there may be more.</source>
<translation>已达上限，可能还有更多。</translation>
</message>
<message>
<source>That is too much for one file. Search for an app or a word, and export what is found.</source>
<translation>内容太多，一个文件放不下。请先搜索应用或词语，再导出搜索结果。</translation>
</message>
<message>
<source>That may be chance.</source>
<translation>这可能出于偶然。</translation>
</message>
<message>
<source>That run was given a secret value for {name}, which is not kept. Give it again.</source>
<translation>那次运行为 {name} 给出了机密值，该值不会保存。请重新给出。</translation>
</message>
<message>
<source>The APK has no code for this phone's processor. Use a build for its ABI.</source>
<translation>APK 不含适用于这部手机处理器的代码。请使用对应其 ABI 的构建。</translation>
</message>
<message>
<source>The APK is not signed, or was changed after signing. Sign it with apksigner.</source>
<translation>APK 未签名，或在签名后被修改。请用 apksigner 签名。</translation>
</message>
<message>
<source>The APK is one part of a split app. Use a universal APK.</source>
<translation>该 APK 只是分包应用的一部分。请使用通用 APK。</translation>
</message>
<message>
<source>The JavaScript engine failed ({error}). Run `tapdeck selftest`.</source>
<translation>JavaScript 引擎出错（{error}）。请运行 `tapdeck selftest`。</translation>
</message>
<message>
<source>The UI tree comes from Android's stock dump, which is slower and hears no toasts.</source>
<translation>界面树来自 Android 自带的 dump，速度较慢，也无法获知 Toast。</translation>
</message>
<message>
<source>The ZTE contest's cases: folders of screenshots, each with a ref.json. No phone is needed.</source>
<translation>中兴比赛的用例：一些截图文件夹，各带一个 ref.json。不需要手机。</translation>
</message>
<message>
<source>The account has no credit left.</source>
<translation>账户余额已用完。</translation>
</message>
<message>
<source>The adb server at {host}:{port} answers.</source>
<translation>位于 {host}:{port} 的 adb 服务响应正常。</translation>
</message>
<message>
<source>The adb server at {host}:{port} does not answer ({cause}). {fix}</source>
<translation>位于 {host}:{port} 的 adb 服务没有响应（{cause}）。{fix}</translation>
</message>
<message>
<source>The adb server cannot be used.</source>
<translation>adb 服务无法使用。</translation>
</message>
<message>
<source>The address</source>
<translation>地址</translation>
</message>
<message>
<source>The address is empty. Type it as the phone shows it, such as 192.168.1.20:5555.</source>
<translation>地址为空。请按手机上显示的内容输入，例如 192.168.1.20:5555。</translation>
</message>
<message>
<source>The address is https://RESOURCE.openai.azure.com/openai/v1, and the model is your deployment's name.</source>
<translation>地址是 https://RESOURCE.openai.azure.com/openai/v1，模型填你的部署名称。</translation>
</message>
<message>
<source>The address is saved. The server's phones are in the phone menu.</source>
<translation>地址已保存。该服务器上的手机已列入手机菜单。</translation>
</message>
<message>
<source>The address needs its port. Type both, as shown under the phone's pairing code.</source>
<translation>地址缺少端口。请按手机配对码下方显示的内容输入地址和端口。</translation>
</message>
<message>
<source>The agent asked, and nobody was there: {question}</source>
<translation>智能体提出了问题，但无人回答：{question}</translation>
</message>
<message>
<source>The agent asks</source>
<translation>智能体提问</translation>
</message>
<message>
<source>The agent gave no answer.</source>
<translation>智能体没有给出回答。</translation>
</message>
<message>
<source>The agent gave up. {why}</source>
<translation>智能体已放弃。{why}</translation>
</message>
<message>
<source>The agent said that it was done, but the evidence contradicts that. {why}</source>
<translation>智能体声称已完成，但证据与此矛盾。{why}</translation>
</message>
<message>
<source>The agent section of {path} is only for an agent of ColorBench's kind.</source>
<translation>{path} 的 agent 部分只适用于 ColorBench 形式的智能体。</translation>
</message>
<message>
<source>The agent “{name}” cannot be used.</source>
<translation>智能体“{name}”无法使用。</translation>
</message>
<message>
<source>The agent's endpoint failed: {error}</source>
<translation>智能体的接口出错：{error}</translation>
</message>
<message>
<source>The agent's result cannot be read: {fault}.</source>
<translation>无法读取智能体的结果：{fault}。</translation>
</message>
<message>
<source>The answer extractor failed. {error}</source>
<translation>答案提取器出错。{error}</translation>
</message>
<message>
<source>The answer is no tap: {action}.</source>
<translation>回答不是点击：{action}。</translation>
</message>
<message>
<source>The answer is remembered for this phone. The phone menu changes it.</source>
<translation>此选择会针对这台手机保存，可在手机菜单中更改。</translation>
</message>
<message>
<source>The answer was {answer}, not {wanted}.</source>
<translation>回答是 {answer}，而不是 {wanted}。</translation>
</message>
<message>
<source>The app crashed or hung</source>
<translation>应用崩溃或无响应</translation>
</message>
<message>
<source>The app crashed, as the flow expects.</source>
<translation>应用如流程预期的那样崩溃了。</translation>
</message>
<message>
<source>The app needs a newer Android. Use a newer phone, or lower its minSdk.</source>
<translation>该应用需要更新的 Android 版本。请换用更新的手机，或降低其 minSdk。</translation>
</message>
<message>
<source>The app targets an Android too old for this phone. Raise its targetSdk.</source>
<translation>该应用的目标 Android 版本对这部手机来说太旧。请提高其 targetSdk。</translation>
</message>
<message>
<source>The benchmark's own figures</source>
<translation>基准测试自身的指标</translation>
</message>
<message>
<source>The bundle has no flow. {cause}</source>
<translation>证据包中没有流程。{cause}</translation>
</message>
<message>
<source>The case already has a variable called {name}. Choose another name.</source>
<translation>用例中已有名为 {name} 的变量。请换一个名称。</translation>
</message>
<message>
<source>The case asks</source>
<translation>用例提问</translation>
</message>
<message>
<source>The case has no check, so it passes whatever the app shows. Add one.</source>
<translation>用例没有检查点，无论应用显示什么都会通过。请添加一个。</translation>
</message>
<message>
<source>The case will fail at this point unless it is there, with the same words.</source>
<translation>运行到此处时，若它不存在或文字不同，用例将失败。</translation>
</message>
<message>
<source>The case {id} does not end with COMPLETE.</source>
<translation>用例 {id} 没有以 COMPLETE 结束。</translation>
</message>
<message>
<source>The check is written. It has not run, since the element is still there.</source>
<translation>检查已写入。由于该元素仍在屏幕上，它尚未运行。</translation>
</message>
<message>
<source>The check “{check}” could not be made.</source>
<translation>无法执行检查项“{check}”。</translation>
</message>
<message>
<source>The check “{check}” did not finish in time.</source>
<translation>检查项“{check}”未能按时完成。</translation>
</message>
<message>
<source>The claim of done is confirmed. {evidence}</source>
<translation>“已完成”的声明已证实。{evidence}</translation>
</message>
<message>
<source>The claim of done is contradicted. {evidence}</source>
<translation>“已完成”的声明与证据矛盾。{evidence}</translation>
</message>
<message>
<source>The claim of done is refused. {evidence}</source>
<translation>“已完成”的声明被驳回。{evidence}</translation>
</message>
<message>
<source>The client cancelled it.</source>
<translation>客户端已将其取消。</translation>
</message>
<message>
<source>The client disconnected.</source>
<translation>客户端已断开连接。</translation>
</message>
<message>
<source>The client took it back.</source>
<translation>客户端已将其撤回。</translation>
</message>
<message>
<source>The client went on to something else.</source>
<translation>客户端已转去做别的事。</translation>
</message>
<message>
<source>The client went quiet, so the phone was let go.</source>
<translation>客户端长时间没有动静，已释放手机。</translation>
</message>
<message>
<source>The code in {path} failed under {python} ({cause}). Mend it, or name an environment that has its requirements in the Python field or with --python.</source>
<translation>{path} 中的代码在 {python} 下运行失败（{cause}）。请修复它，或在“Python”一栏或用 --python 指定装有其依赖的环境。</translation>
</message>
<message>
<source>The command on line {line} is not on lines of its own. Change it in an editor.</source>
<translation>第 {line} 行的命令没有独占行。请在编辑器中修改。</translation>
</message>
<message>
<source>The connection to the phone broke during step {number}, so it may or may not have been done. Look at the phone before you try again.</source>
<translation>第 {number} 步期间与手机的连接中断，无法确定该步是否已执行。重试前请先查看手机。</translation>
</message>
<message>
<source>The content is still in the log's files, because another program is reading them. Close that program; Tapdeck erases the content when it next lists the sessions.</source>
<translation>另一个程序正在读取日志文件，因此内容仍留在其中。请关闭该程序；Tapdeck 会在下次列出会话时擦除这些内容。</translation>
</message>
<message>
<source>The controls for which you answered “always” at a pause.</source>
<translation>你在暂停时选择了“始终允许”的控件。</translation>
</message>
<message>
<source>The currency</source>
<translation>货币</translation>
</message>
<message>
<source>The data folder cannot be written to, so nothing can be logged or saved.</source>
<translation>无法写入数据文件夹，因此不能记录或保存任何内容。</translation>
</message>
<message>
<source>The data folder is {folder}.</source>
<translation>数据文件夹为 {folder}。</translation>
</message>
<message>
<source>The dialect's own</source>
<translation>方言默认</translation>
</message>
<message>
<source>The disk that holds {folder} is nearly full.</source>
<translation>{folder} 所在的磁盘快满了。</translation>
</message>
<message>
<source>The end</source>
<translation>末尾</translation>
</message>
<message>
<source>The endpoint failed on {n} of the runtime's questions, and the tasks went on.</source>
<translation>端点未能回答运行时的 {n} 次提问，任务照常继续。</translation>
</message>
<message>
<source>The endpoint of “{name}” answers with an error.</source>
<translation>“{name}”的接口返回了错误。</translation>
</message>
<message>
<source>The endpoint of “{name}” cannot be reached, or is no chat API.</source>
<translation>无法访问“{name}”的接口，或它不是对话 API。</translation>
</message>
<message>
<source>The endpoint of “{name}” does not accept the key.</source>
<translation>“{name}”的接口不接受该密钥。</translation>
</message>
<message>
<source>The endpoint offers {n} model.</source>
<translation>接口提供 {n} 个模型。</translation>
</message>
<message>
<source>The endpoint offers {n} models.</source>
<translation>接口提供 {n} 个模型。</translation>
</message>
<message>
<source>The endpoint refused what was asked for as {names}. See “sent” in run.json.</source>
<translation>接口拒绝了所要求的 {names}。请查看 run.json 中的“sent”。</translation>
</message>
<message>
<source>The endpoint {url} {fault}. {advice}</source>
<translation>接口 {url} {fault}。{advice}</translation>
</message>
<message>
<source>The evidence agrees with the model's claim.</source>
<translation>证据与模型的声明一致。</translation>
</message>
<message>
<source>The evidence contradicts the model's claim.</source>
<translation>证据与模型的声明矛盾。</translation>
</message>
<message>
<source>The export was stopped.</source>
<translation>导出已停止。</translation>
</message>
<message>
<source>The extra fields</source>
<translation>附加字段</translation>
</message>
<message>
<source>The extractor's reply holds no JSON.</source>
<translation>提取器的回复中没有 JSON。</translation>
</message>
<message>
<source>The fault is on the server. Try again, or read its log.</source>
<translation>故障出在服务器上。请重试，或查看其日志。</translation>
</message>
<message>
<source>The field could not be emptied. Clear it on the phone, or tap its own Clear button.</source>
<translation>无法清空输入框。请在手机上清空，或点击它自带的清除按钮。</translation>
</message>
<message>
<source>The field did not gain a character for each key. This is what it came to hold.</source>
<translation>输入框增加的字符数与按键数不同。这里记录的是它最终的内容。</translation>
</message>
<message>
<source>The field did not show what these keys typed.</source>
<translation>输入框没有显示这些按键输入的内容。</translation>
</message>
<message>
<source>The field holds {text}.</source>
<translation>输入框的内容是{text}。</translation>
</message>
<message>
<source>The field still shows {text}, which may be its placeholder.</source>
<translation>输入框仍显示{text}，这可能是它的提示文字。</translation>
</message>
<message>
<source>The field was gone before it was read, so all of the text is kept secret.</source>
<translation>输入框在被读取之前就已消失，因此全部文字都按机密处理。</translation>
</message>
<message>
<source>The field was gone before it was read, so the last keys may be missing.</source>
<translation>输入框在读取前已消失，最后几次按键可能缺失。</translation>
</message>
<message>
<source>The file at {url} does not have the official SHA-256, so it was not used.</source>
<translation>{url} 的文件与官方 SHA-256 不符，未予使用。</translation>
</message>
<message>
<source>The file's text</source>
<translation>文件内容</translation>
</message>
<message>
<source>The findings are on the clipboard. They hold no key.</source>
<translation>检查结果已复制到剪贴板，其中不含密钥。</translation>
</message>
<message>
<source>The flow cannot repeat step {number}, at which the session went wrong, so it may pass.</source>
<translation>该流程无法重现会话出错的第 {number} 步，因此可能会通过。</translation>
</message>
<message>
<source>The flow has expectCrash, but the app did not crash.</source>
<translation>流程中写有 expectCrash，但应用没有崩溃。</translation>
</message>
<message>
<source>The flows key of {path} does not choose them. Add a pattern there.</source>
<translation>{path} 的 flows 键没有选中它们。请在那里添加模式。</translation>
</message>
<message>
<source>The frame is the target. The cross is where a tap lands now, and the ring where it could.</source>
<translation>方框是目标，叉号是当前的点击落点，圆圈是调整后可达到的落点。</translation>
</message>
<message>
<source>The graph begins on the home screen.</source>
<translation>图从主屏幕开始。</translation>
</message>
<message>
<source>The graph has no screen {name}. `tapdeck graph show` lists them.</source>
<translation>图中没有屏幕 {name}。`tapdeck graph show` 可列出所有屏幕。</translation>
</message>
<message>
<source>The graph has no task {name}. `tapdeck graph show` lists them.</source>
<translation>图中没有任务 {name}。`tapdeck graph show` 可列出所有任务。</translation>
</message>
<message>
<source>The graph has nowhere for this to go, which ends the task.</source>
<translation>屏幕图中没有此操作的去处，任务因此结束。</translation>
</message>
<message>
<source>The graph stays on {node}.</source>
<translation>仍停留在 {node}。</translation>
</message>
<message>
<source>The graph was changed elsewhere since, so this cannot be undone.</source>
<translation>此后该图已在别处被修改，因此无法撤销。</translation>
</message>
<message>
<source>The graph's pictures were not found. Name their folder in the Pictures field or with --images, or choose oracle.</source>
<translation>未找到该图的截图。请在“截图”一栏或用 --images 指定其文件夹，或改选 oracle。</translation>
</message>
<message>
<source>The header is not a list of keys, one to a line. Mend it first.</source>
<translation>文件头不是每行一个键的格式。请先修正。</translation>
</message>
<message>
<source>The header's env is written in braces. Put each variable on a line of its own.</source>
<translation>文件头的 env 写在了花括号中。请将每个变量单独写成一行。</translation>
</message>
<message>
<source>The hint is kept as a note on {app}.</source>
<translation>提示已存为 {app} 的备注。</translation>
</message>
<message>
<source>The installed app is signed with another key. Sign with that key, or uninstall the app yourself, which erases its data.</source>
<translation>已安装的应用使用了另一个密钥签名。请用该密钥签名，或自行卸载该应用（会清除其数据）。</translation>
</message>
<message>
<source>The instruction has no steps. Write them like this: {example}</source>
<translation>指令中没有步骤。请这样写：{example}</translation>
</message>
<message>
<source>The instruction is empty. Say what should be done on the phone.</source>
<translation>指令为空。请说明要在手机上做什么。</translation>
</message>
<message>
<source>The key holds characters that no key has. Copy it again, with nothing around it.</source>
<translation>密钥含有无效字符。请重新复制，不要带上多余内容。</translation>
</message>
<message>
<source>The key of “{name}” cannot be read.</source>
<translation>无法读取“{name}”的密钥。</translation>
</message>
<message>
<source>The key of “{name}” holds characters that no key has.</source>
<translation>“{name}”的密钥含有不应出现的字符。</translation>
</message>
<message>
<source>The key variable</source>
<translation>密钥变量</translation>
</message>
<message>
<source>The key was not saved: this computer has no keyring, or it is locked. Put the key in an environment variable, and give the profile that variable's name.</source>
<translation>密钥未保存：本机没有密钥环，或密钥环已锁定。请将密钥放入环境变量，并在配置中填写该变量名。</translation>
</message>
<message>
<source>The keyboard hides a part of its picture. Add hideKeyboard.</source>
<translation>键盘遮住了画面的一部分。请添加 hideKeyboard。</translation>
</message>
<message>
<source>The keyboard stayed up. Tap a plain text on the screen instead.</source>
<translation>键盘没有收起。请改为点击屏幕上的普通文本。</translation>
</message>
<message>
<source>The keyring holds no secret called {name}. Check its spelling.</source>
<translation>密钥环中没有名为 {name} 的机密。请检查拼写。</translation>
</message>
<message>
<source>The known phone {serial} is not connected.</source>
<translation>已知手机 {serial} 未连接。</translation>
</message>
<message>
<source>The libraries that the window needs are installed.</source>
<translation>窗口所需的库均已安装。</translation>
</message>
<message>
<source>The link is empty or holds a control character. Write it on one line.</source>
<translation>链接为空或含有控制字符。请将其写在一行内。</translation>
</message>
<message>
<source>The list ends without {name}. {advice}</source>
<translation>列表已到底，没有找到{name}。{advice}</translation>
</message>
<message>
<source>The list has ended.</source>
<translation>列表已到尽头。</translation>
</message>
<message>
<source>The literal agent cannot continue a session. Choose a model, or begin a new task.</source>
<translation>字面智能体不能接续会话。请选择一个模型，或开始新任务。</translation>
</message>
<message>
<source>The literal agent cannot read step {number}, {step}. It is not a model and only follows spelled-out steps, such as: {example}. For anything else, choose a model.</source>
<translation>字面智能体无法理解第 {number} 步{step}。它不是模型，只能执行逐条写明的步骤，例如：{example}。其他指令请选择模型。</translation>
</message>
<message>
<source>The literal agent is not a model.</source>
<translation>字面智能体不是模型。</translation>
</message>
<message>
<source>The literal agent needs no model.</source>
<translation>字面智能体不需要模型。</translation>
</message>
<message>
<source>The log already has session {id}.</source>
<translation>日志中已有会话 {id}。</translation>
</message>
<message>
<source>The log holds {n} session and takes {size}.</source>
<translation>日志中有 {n} 个会话，占用 {size}。</translation>
</message>
<message>
<source>The log holds {n} sessions and takes {size}.</source>
<translation>日志中有 {n} 个会话，占用 {size}。</translation>
</message>
<message>
<source>The log {path} is damaged ({error}). Move it away to start a new one; the .recover command of sqlite3 may save its contents.</source>
<translation>日志 {path} 已损坏（{error}）。将其移走即可新建日志；sqlite3 的 .recover 命令或许能挽救其中的内容。</translation>
</message>
<message>
<source>The memory says: {text}</source>
<translation>记忆：{text}</translation>
</message>
<message>
<source>The model</source>
<translation>模型</translation>
</message>
<message>
<source>The model answered in {seconds:.1f} s</source>
<translation>模型在 {seconds:.1f} 秒内作出了回答</translation>
</message>
<message>
<source>The model finds no such text.</source>
<translation>模型没有找到这样的文本。</translation>
</message>
<message>
<source>The model gave no verdict. Try another.</source>
<translation>模型没有给出结论。请换一个模型。</translation>
</message>
<message>
<source>The model is told nothing of the runs so far.</source>
<translation>不把此前的运行告诉模型。</translation>
</message>
<message>
<source>The model needs your help on this screen.</source>
<translation>模型在此屏幕上需要你的帮助。</translation>
</message>
<message>
<source>The model proposed what was corrected before: {action}</source>
<translation>模型提出了以前被纠正过的操作：{action}</translation>
</message>
<message>
<source>The model reads a note whenever its app is in front.</source>
<translation>该应用在前台时，模型都会读到这条备注。</translation>
</message>
<message>
<source>The model repeated a mistake. This is the operator's correction, from {source}.</source>
<translation>模型重复了一个错误。这是操作员的纠正，来自{source}。</translation>
</message>
<message>
<source>The model repeats what did not work: {cause}.</source>
<translation>模型在重复无效的操作：{cause}。</translation>
</message>
<message>
<source>The model says no. {reasoning}</source>
<translation>模型判定不成立。{reasoning}</translation>
</message>
<message>
<source>The model {model} answers text, but takes no pictures.</source>
<translation>模型 {model} 能回复文本，但不接受图片。</translation>
</message>
<message>
<source>The model {model} answers, and sees pictures.</source>
<translation>模型 {model} 响应正常，且能识别图片。</translation>
</message>
<message>
<source>The model {model} answers, but did not read the number in a test picture.</source>
<translation>模型 {model} 有响应，但没有读出测试图片中的数字。</translation>
</message>
<message>
<source>The model {model} is not offered, and may have been withdrawn.</source>
<translation>接口不提供模型 {model}，它可能已下线。</translation>
</message>
<message>
<source>The model {score} in the space now set, “{name}”. Nothing needs changing.</source>
<translation>在当前坐标系“{name}”下，模型{score}。无需更改。</translation>
</message>
<message>
<source>The model {score} in {space}. Change the space from “{current}” to “{best}”.</source>
<translation>按“{space}”计算，模型{score}。请将坐标系从“{current}”改为“{best}”。</translation>
</message>
<message>
<source>The model {score} only with x and y swapped, in {space}. Use the json dialect.</source>
<translation>仅在交换 x 和 y 后，模型才{score}（{space}）。请改用 json 方言。</translation>
</message>
<message>
<source>The model's answer could not be read. Try another.</source>
<translation>无法读取模型的回答。请换一个模型。</translation>
</message>
<message>
<source>The model's reply could not be read: {problem}.</source>
<translation>无法解析模型的回复：{problem}。</translation>
</message>
<message>
<source>The name</source>
<translation>名称</translation>
</message>
<message>
<source>The nearest: {names}.</source>
<translation>最接近的有：{names}。</translation>
</message>
<message>
<source>The next run on this phone will put back {names}.</source>
<translation>下次在这部手机上运行时将恢复{names}。</translation>
</message>
<message>
<source>The open UI-TARS-1.5-7B, which answers in pixels, unlike the hosted model of that name</source>
<translation>开源的 UI-TARS-1.5-7B，以像素坐标作答，与同名托管模型不同</translation>
</message>
<message>
<source>The operator changed step {number}, so this is not the case's result.</source>
<translation>操作员修改了第 {number} 步，因此这不是该用例的结果。</translation>
</message>
<message>
<source>The operator rejected it: {title}.</source>
<translation>操作员已拒绝：{title}。</translation>
</message>
<message>
<source>The operator rejected the healed target.</source>
<translation>操作员拒绝了自愈后的目标。</translation>
</message>
<message>
<source>The operator took over.</source>
<translation>操作员已接管。</translation>
</message>
<message>
<source>The oracle knows the way only through recorded screens. Choose a model.</source>
<translation>先知只认识录制屏幕中的路径。请选择模型。</translation>
</message>
<message>
<source>The phone</source>
<translation>手机</translation>
</message>
<message>
<source>The phone answered one command with more than {most} MB. Restart it.</source>
<translation>手机对一条命令返回了超过 {most} MB 的内容。请重启手机。</translation>
</message>
<message>
<source>The phone closed the connection for input. Check its cable or network.</source>
<translation>手机关闭了用于输入的连接。请检查数据线或网络。</translation>
</message>
<message>
<source>The phone did not accept the code. Keep its pairing box open, and use the code and the port that it shows now. Both change each time.</source>
<translation>手机未接受该配对码。请保持配对对话框打开，并使用其当前显示的配对码和端口。两者每次都会变化。</translation>
</message>
<message>
<source>The phone does not let a computer change the permissions of {package}. {fix}</source>
<translation>手机不允许电脑更改 {package} 的权限。{fix}</translation>
</message>
<message>
<source>The phone does not let a computer change {what} ({cause}). {fix}</source>
<translation>手机不允许电脑更改{what}（{cause}）。{fix}</translation>
</message>
<message>
<source>The phone does not let a computer clear the data of {package}. {fix}</source>
<translation>手机不允许电脑清除 {package} 的数据。{fix}</translation>
</message>
<message>
<source>The phone gave no picture for it.</source>
<translation>手机没有提供画面。</translation>
</message>
<message>
<source>The phone gave no picture of its screen. The app in front may forbid capture, as banks and password pages do: get past it on the phone itself.</source>
<translation>手机没有返回屏幕画面。前台应用可能禁止截屏（如银行应用和密码页面）：请直接在手机上完成这一步。</translation>
</message>
<message>
<source>The phone has a newer version. Raise the versionCode, or uninstall the app yourself, which erases its data.</source>
<translation>手机上已有更新的版本。请提高 versionCode，或自行卸载该应用（会清除其数据）。</translation>
</message>
<message>
<source>The phone has given no picture yet, so there is nothing to aim at.</source>
<translation>手机尚未返回画面，因此无法定位。</translation>
</message>
<message>
<source>The phone has not allowed this computer</source>
<translation>手机尚未授权这台电脑</translation>
</message>
<message>
<source>The phone has not said how large its video is. Connect to it again.</source>
<translation>手机尚未报告视频尺寸。请重新连接。</translation>
</message>
<message>
<source>The phone is locked. Unlock it, and try again.</source>
<translation>手机已锁屏。请解锁后重试。</translation>
</message>
<message>
<source>The phone is not connected.</source>
<translation>手机未连接。</translation>
</message>
<message>
<source>The phone is out of space. Free some, and try again.</source>
<translation>手机存储空间不足。请释放一些空间后重试。</translation>
</message>
<message>
<source>The phone is paired, but adb cannot find the port to connect to. Connect to the address shown under “IP address &amp; Port” on the phone's “Wireless debugging” page.</source>
<translation>手机已配对，但 adb 找不到用于连接的端口。请连接手机“无线调试”页面中“IP 地址和端口”下显示的地址。</translation>
</message>
<message>
<source>The phone is paired. Connecting to it…</source>
<translation>手机已配对，正在连接…</translation>
</message>
<message>
<source>The phone refused to paste, and keys cannot spell this text. Type it on the phone.</source>
<translation>手机拒绝粘贴，而这段文本无法通过按键输入。请在手机上输入。</translation>
</message>
<message>
<source>The phone refuses input from a computer. In its developer options, switch on “USB debugging (Security settings)”, then restart the phone.</source>
<translation>手机拒绝来自电脑的输入。请在“开发者选项”中开启“USB 调试（安全设置）”，然后重启手机。</translation>
</message>
<message>
<source>The phone stopped answering while typing. Check its cable or network.</source>
<translation>手机在输入过程中停止了响应。请检查数据线或网络。</translation>
</message>
<message>
<source>The phone would not clear the data of {package} ({cause}). Check that no device policy protects the app.</source>
<translation>手机拒绝清除 {package} 的数据（{cause}）。请确认该应用未受设备策略保护。</translation>
</message>
<message>
<source>The phone would not install {name} ({cause}). {fix}</source>
<translation>手机拒绝安装 {name}（{cause}）。{fix}</translation>
</message>
<message>
<source>The phone would not open {package}. Check that it has an icon in the launcher.</source>
<translation>手机无法打开 {package}。请确认它在桌面上有图标。</translation>
</message>
<message>
<source>The phone would not open {url} ({complaint}). Check that its activity is exported.</source>
<translation>手机拒绝打开 {url}（{complaint}）。请确认其 Activity 已导出（exported）。</translation>
</message>
<message>
<source>The phone would not stop {package} ({complaint}). {fix}</source>
<translation>手机拒绝停止 {package}（{complaint}）。{fix}</translation>
</message>
<message>
<source>The phone would not tell its time, so its log cannot be followed. Restart the phone.</source>
<translation>无法获取手机的时间，因此不能跟踪其日志。请重启手机。</translation>
</message>
<message>
<source>The phone {serial} is not attached. Choose one of: {attached}.</source>
<translation>手机 {serial} 未连接。请从以下手机中选择：{attached}。</translation>
</message>
<message>
<source>The phone {serial} is not attached. Plug it in with USB debugging on, or choose the built-in one in the phone menu or with --device practice.</source>
<translation>手机 {serial} 未连接。请开启 USB 调试并插入手机，或在手机菜单中（或用 --device practice）选择内置的练习手机。</translation>
</message>
<message>
<source>The phone's log</source>
<translation>手机日志</translation>
</message>
<message>
<source>The phone's log could not be read ({cause}). Restart the phone.</source>
<translation>无法读取手机日志（{cause}）。请重启手机。</translation>
</message>
<message>
<source>The phone's log is empty. Switch it on under Developer options, Logger buffer sizes.</source>
<translation>手机日志为空。请在“开发者选项”的“日志记录器缓冲区大小”中开启。</translation>
</message>
<message>
<source>The phone's log…</source>
<translation>手机日志…</translation>
</message>
<message>
<source>The phone's screen</source>
<translation>手机屏幕</translation>
</message>
<message>
<source>The phone's screen is off. Press its power button, unlock it, and try again.</source>
<translation>手机屏幕已关闭。请按电源键并解锁，然后重试。</translation>
</message>
<message>
<source>The picture only</source>
<translation>只看截图</translation>
</message>
<message>
<source>The picture {name} is not beside the flow. Make it with takeScreenshot.</source>
<translation>流程所在的文件夹中没有图片 {name}。请用 takeScreenshot 生成。</translation>
</message>
<message>
<source>The picture's size</source>
<translation>图片尺寸</translation>
</message>
<message>
<source>The picture, and the UI tree always</source>
<translation>截图，并始终提供界面树</translation>
</message>
<message>
<source>The picture, and the UI tree on demand</source>
<translation>截图，并按需提供界面树</translation>
</message>
<message>
<source>The planner says: {text}</source>
<translation>规划器：{text}</translation>
</message>
<message>
<source>The point {point} lies outside the element. Give it in percent.</source>
<translation>坐标 {point} 超出了元素范围。请改用百分比。</translation>
</message>
<message>
<source>The point {point} lies outside the screen of {width} × {height} pixels. Give it in percent.</source>
<translation>坐标 {point} 超出了 {width} × {height} 像素的屏幕。请改用百分比。</translation>
</message>
<message>
<source>The practice phone has no app called {package}.</source>
<translation>练习手机上没有名为 {package} 的应用。</translation>
</message>
<message>
<source>The practice phone has no app called {package}. It has {apps}.</source>
<translation>练习手机上没有名为 {package} 的应用。现有应用：{apps}。</translation>
</message>
<message>
<source>The practice phone is built in, and needs no adb.</source>
<translation>练习手机是内置的，不需要 adb。</translation>
</message>
<message>
<source>The practice phone is simulated and cannot install {name}. Use a real phone or an emulator.</source>
<translation>练习手机是模拟的，无法安装 {name}。请使用真机或模拟器。</translation>
</message>
<message>
<source>The profile “env” needs {variables} in the environment. Set and try again.</source>
<translation>配置“env”需要环境变量 {variables}。请设置后重试。</translation>
</message>
<message>
<source>The profile “{name}” takes its key from {variable}, which is not set. Set it before starting Tapdeck, or edit the profile.</source>
<translation>配置“{name}”从 {variable} 读取密钥，但该变量未设置。请在启动 Tapdeck 前设置它，或编辑该配置。</translation>
</message>
<message>
<source>The profile's parts</source>
<translation>配置中开启的部分</translation>
</message>
<message>
<source>The program that reviews it failed.</source>
<translation>负责审核的程序出错了。</translation>
</message>
<message>
<source>The proposal</source>
<translation>提议</translation>
</message>
<message>
<source>The proxy</source>
<translation>代理</translation>
</message>
<message>
<source>The proxy wants a password. Put it in HTTPS_PROXY.</source>
<translation>代理需要密码。请将其写入 HTTPS_PROXY。</translation>
</message>
<message>
<source>The recorded screens came to their end.</source>
<translation>录制屏幕已走到尽头。</translation>
</message>
<message>
<source>The reflector says: {text}</source>
<translation>反思器：{text}</translation>
</message>
<message>
<source>The repair would break {problem} Change it in an editor.</source>
<translation>此修复会破坏 {problem}请在编辑器中修改。</translation>
</message>
<message>
<source>The reply could not be read, so the model is asked once more.</source>
<translation>无法解析回复，将再询问模型一次。</translation>
</message>
<message>
<source>The reply was empty.</source>
<translation>回复为空。</translation>
</message>
<message>
<source>The report is a zip file, and {path} is not. Use a name such as report.zip.</source>
<translation>报告是 zip 文件，而 {path} 不是。请使用 report.zip 这样的名称。</translation>
</message>
<message>
<source>The report is {path}. It holds no keys, typed text or pictures.</source>
<translation>报告已保存为 {path}，其中不含密钥、输入的文字或图片。</translation>
</message>
<message>
<source>The reward is {reward:g}.</source>
<translation>奖励值为 {reward:g}。</translation>
</message>
<message>
<source>The rule is in {path}.</source>
<translation>规则已写入 {path}。</translation>
</message>
<message>
<source>The rules alone decided the doubts. {cause}</source>
<translation>存疑的屏幕仅由规则判定。{cause}</translation>
</message>
<message>
<source>The run ended before the field could be read.</source>
<translation>尚未读取输入框，运行就已结束。</translation>
</message>
<message>
<source>The run in {path} differs in {names}. Use its settings, or a new folder.</source>
<translation>{path} 中那次运行的 {names} 不同。请使用相同的设置，或换一个新文件夹。</translation>
</message>
<message>
<source>The run on {phone} asks:</source>
<translation>{phone} 上的运行询问：</translation>
</message>
<message>
<source>The run reached its limit of {most:.10g} seconds. Raise it, or ask for less.</source>
<translation>运行已达到 {most:.10g} 秒的上限。请提高上限，或缩小任务。</translation>
</message>
<message>
<source>The run reached its limit of {most:.10g} steps. Raise it, or ask for less.</source>
<translation>运行已达到 {most:.10g} 步的上限。请提高上限，或缩小任务。</translation>
</message>
<message>
<source>The run reached its limit of {most:.10g} tokens. Raise it, or ask for less.</source>
<translation>运行已达到 {most:.10g} Token 的上限。请提高上限，或缩小任务。</translation>
</message>
<message>
<source>The run was stopped.</source>
<translation>运行已停止。</translation>
</message>
<message>
<source>The running adb has no mDNS, so it cannot find the phone that scans a QR code. {fix}</source>
<translation>正在运行的 adb 不支持 mDNS，无法发现扫描二维码的手机。{fix}</translation>
</message>
<message>
<source>The running adb has no mDNS, so it cannot pair by QR code.</source>
<translation>正在运行的 adb 不支持 mDNS，无法使用二维码配对。</translation>
</message>
<message>
<source>The running adb is too old to pair over Wi-Fi. USB and plain addresses still work.</source>
<translation>正在运行的 adb 版本太旧，无法通过 Wi-Fi 配对。仍可通过 USB 或地址直接连接。</translation>
</message>
<message>
<source>The running adb is too old to pair with a phone. {fix}</source>
<translation>正在运行的 adb 版本太旧，无法与手机配对。{fix}</translation>
</message>
<message>
<source>The runtime objected</source>
<translation>运行时的异议</translation>
</message>
<message>
<source>The runtime works only with a model's profile. Run your agent without it.</source>
<translation>运行时仅适用于模型配置。运行自己的智能体时请不要启用它。</translation>
</message>
<message>
<source>The saved file is copied, with its companion and its data table.</source>
<translation>将复制已保存的文件及其伴随文件和数据表。</translation>
</message>
<message>
<source>The scrcpy server could not be downloaded from {url} ({error}).</source>
<translation>无法从 {url} 下载 scrcpy 服务端（{error}）。</translation>
</message>
<message>
<source>The scrcpy server did not start on the phone: {reason}</source>
<translation>scrcpy 服务端未能在手机上启动：{reason}</translation>
</message>
<message>
<source>The scrcpy server stopped: {reason}.</source>
<translation>scrcpy 服务端已停止：{reason}。</translation>
</message>
<message>
<source>The scrcpy server stopped: {reason}. Try a smaller video size for this phone.</source>
<translation>scrcpy 服务端已停止：{reason}。请为这部手机尝试更小的视频尺寸。</translation>
</message>
<message>
<source>The scrcpy server {version} is at hand.</source>
<translation>scrcpy 服务端 {version} 已就绪。</translation>
</message>
<message>
<source>The screen could not be read: {reason}.</source>
<translation>无法读取屏幕：{reason}。</translation>
</message>
<message>
<source>The screen graph</source>
<translation>屏幕图</translation>
</message>
<message>
<source>The screen kept moving.</source>
<translation>屏幕一直在变化。</translation>
</message>
<message>
<source>The screen of {name} is off.</source>
<translation>{name} 的屏幕已熄灭。</translation>
</message>
<message>
<source>The screen rotated, so the point no longer means the same place.</source>
<translation>屏幕已旋转，该坐标不再对应原来的位置。</translation>
</message>
<message>
<source>The screen rotated. A touch at that moment is dropped.</source>
<translation>屏幕发生了旋转，那一刻的触摸会被丢弃。</translation>
</message>
<message>
<source>The screen's elements go into the prompt.</source>
<translation>屏幕元素将加入提示词。</translation>
</message>
<message>
<source>The screen's own size</source>
<translation>屏幕原始尺寸</translation>
</message>
<message>
<source>The screen's pictures</source>
<translation>该屏幕的图片</translation>
</message>
<message>
<source>The script needs over {most} MB of memory. Look for a list that keeps growing.</source>
<translation>脚本需要的内存超过 {most} MB。请查找不断增长的列表。</translation>
</message>
<message>
<source>The script ran for over {most:g} s. Look for a loop that never ends.</source>
<translation>脚本运行超过 {most:g} 秒。请查找永不结束的循环。</translation>
</message>
<message>
<source>The script waited over {most:g} s for its requests. Check the server.</source>
<translation>脚本等待请求超过 {most:g} 秒。请检查服务器。</translation>
</message>
<message>
<source>The script's calls are nested too deeply. Look for a function that calls itself.</source>
<translation>脚本的调用嵌套过深。请查找调用自身的函数。</translation>
</message>
<message>
<source>The selected steps go to a file of their own, and runFlow takes their place.</source>
<translation>所选步骤将移入单独的文件，原处改为 runFlow。</translation>
</message>
<message>
<source>The selector has changed: {change}.</source>
<translation>选择器已变化：{change}。</translation>
</message>
<message>
<source>The selector is a runaway pattern, which takes too long to match. Simplify it.</source>
<translation>选择器是失控的正则表达式，匹配耗时过长。请简化。</translation>
</message>
<message>
<source>The session began inside the app, and the case begins by launching it.</source>
<translation>会话是在应用内开始的，而用例会从启动应用开始。</translation>
</message>
<message>
<source>The session never left the home screen, or the phone named no app. Pass --app PACKAGE.</source>
<translation>会话从未离开主页，或手机未报告应用。请传入 --app PACKAGE。</translation>
</message>
<message>
<source>The sessions that they came from stay.</source>
<translation>它们来源的会话会保留。</translation>
</message>
<message>
<source>The settings can be read.</source>
<translation>设置可以正常读取。</translation>
</message>
<message>
<source>The settings file cannot be read.</source>
<translation>无法读取设置文件。</translation>
</message>
<message>
<source>The settings were not saved: {fault}.</source>
<translation>设置未保存：{fault}。</translation>
</message>
<message>
<source>The sources hold no screens.</source>
<translation>这些来源中没有屏幕。</translation>
</message>
<message>
<source>The step was not performed: {risk}</source>
<translation>该步骤未执行：{risk}</translation>
</message>
<message>
<source>The steps to reproduce are on the clipboard.</source>
<translation>复现步骤已复制到剪贴板。</translation>
</message>
<message>
<source>The steps, pictures and video are removed for good, also from memory, from later runs' prompts and from any replays, which keep only their result. Cases, reports and exports that were saved from them stay.</source>
<translation>步骤、图片和视频将被永久删除，记忆、后续运行的提示词以及回放中的相应内容也会删除，回放只保留结果。由它们保存的用例、报告和导出文件会保留。</translation>
</message>
<message>
<source>The subgoal “{subgoal}” needs that {evidence}, and that is not so.</source>
<translation>子目标“{subgoal}”要求{evidence}，但实际并非如此。</translation>
</message>
<message>
<source>The suite run was not stored. {error}</source>
<translation>套件运行未能保存。{error}</translation>
</message>
<message>
<source>The system keyring would not give the key ({error}). Unlock it.</source>
<translation>无法从系统密钥环读取密钥（{error}）。请先解锁密钥环。</translation>
</message>
<message>
<source>The system would not list its USB devices.</source>
<translation>系统无法列出 USB 设备。</translation>
</message>
<message>
<source>The system's language</source>
<translation>跟随系统语言</translation>
</message>
<message>
<source>The system's theme</source>
<translation>跟随系统主题</translation>
</message>
<message>
<source>The tag {tag} is excluded. Take it out of the run's tags or excludeTags.</source>
<translation>标签 {tag} 已被排除。请将它从本次运行的标签或 excludeTags 中去掉。</translation>
</message>
<message>
<source>The tags {one} and {other} differ in letter case, and so do not match.</source>
<translation>标签 {one} 和 {other} 的大小写不同，因此不匹配。</translation>
</message>
<message>
<source>The tap is {n:.1f} px outside the box.</source>
<translation>点击位置在目标框外 {n:.1f} 像素。</translation>
</message>
<message>
<source>The target and the tap</source>
<translation>目标与点击位置</translation>
</message>
<message>
<source>The task does not look finished. {why}</source>
<translation>任务似乎尚未完成。{why}</translation>
</message>
<message>
<source>The task of {id} names a secret, which the contest cannot supply. Choose another.</source>
<translation>{id} 的任务引用了机密，而比赛无法提供它。请选择其他会话。</translation>
</message>
<message>
<source>The task's answer_schema is faulty ({error}). Mend it in the checkout.</source>
<translation>任务的 answer_schema 有误（{error}）。请在代码仓库中修正。</translation>
</message>
<message>
<source>The task's own</source>
<translation>按任务设定</translation>
</message>
<message>
<source>The task's set-up failed. {why}</source>
<translation>任务的准备步骤失败。{why}</translation>
</message>
<message>
<source>The tasks of an AppSim checkout, on a phone that has its apps.</source>
<translation>AppSim 仓库中的任务，在装有其应用的手机上运行。</translation>
</message>
<message>
<source>The tasks that come with Tapdeck, on the simulated practice phone.</source>
<translation>Tapdeck 自带的任务，在模拟的练习手机上运行。</translation>
</message>
<message>
<source>The text is too long for the phone's clipboard. Type it in parts.</source>
<translation>文本太长，手机剪贴板放不下。请分段输入。</translation>
</message>
<message>
<source>The text must have from 1 to {most} characters.</source>
<translation>文字长度必须在 1 到 {most} 个字符之间。</translation>
</message>
<message>
<source>The trial in {folder} keeps its own copies. Delete that folder too.</source>
<translation>{folder} 中的模型试用保留了自己的副本。请一并删除该文件夹。</translation>
</message>
<message>
<source>The typing in step {number} is not in the case. {note}</source>
<translation>第 {number} 步的输入不在用例中。{note}</translation>
</message>
<message>
<source>The unsaved edits to {names} are not part of this run.</source>
<translation>本次运行不包含对 {names} 的未保存修改。</translation>
</message>
<message>
<source>The value given for {name} is a model's key, which is never given to an app. Give another.</source>
<translation>为 {name} 提供的值是模型的密钥，绝不会交给应用。请提供其他值。</translation>
</message>
<message>
<source>The value of {name} runs on into {other}=. Give each by itself.</source>
<translation>{name} 的值与 {other}= 连在了一起。请分别给出。</translation>
</message>
<message>
<source>The value of {name} was not kept, as it may be a secret. Give it again.</source>
<translation>{name} 的值可能是机密，因此未被保存。请重新提供。</translation>
</message>
<message>
<source>The verifier raised {error}</source>
<translation>验证器抛出了 {error}</translation>
</message>
<message>
<source>The verifier returned {value}.</source>
<translation>验证器返回了 {value}。</translation>
</message>
<message>
<source>The verifier says no. {words}</source>
<translation>验证器判定未通过。{words}</translation>
</message>
<message>
<source>The verifier uses uiautomator2, so there is no verdict. To get one, {allow}.</source>
<translation>验证器需要 uiautomator2，因此无法判定。如需判定，请{allow}。</translation>
</message>
<message>
<source>The verifier's `uiautomator dump` gave no UI tree, so there is no verdict. The screen may never stop moving, or another tool may hold the tree.</source>
<translation>验证器的 `uiautomator dump` 没有得到界面树，因此无法判定。屏幕可能一直在变化，或界面树被其他工具占用。</translation>
</message>
<message>
<source>The video has only the screenshots, because the motion between them may show a secret.</source>
<translation>视频中只有截图，因为截图之间的动态画面可能显示机密。</translation>
</message>
<message>
<source>The video is damaged. Record it again.</source>
<translation>视频已损坏，请重新录制。</translation>
</message>
<message>
<source>The video was not saved. {cause}</source>
<translation>视频未保存。{cause}</translation>
</message>
<message>
<source>The window cannot open without these libraries: {libraries}.</source>
<translation>缺少以下库，窗口无法打开：{libraries}。</translation>
</message>
<message>
<source>Then choose a command. It runs, and is written at the cursor.</source>
<translation>然后选择一个命令。它会运行，并写入光标处。</translation>
</message>
<message>
<source>Then give instructions in your own words.</source>
<translation>之后就能用自己的话下达指令。</translation>
</message>
<message>
<source>Then press Enter</source>
<translation>然后按回车</translation>
</message>
<message>
<source>There is no Python at {path}. To run your code, name one in the Python field or with --python.</source>
<translation>{path} 处没有 Python。要运行你的代码，请在“Python”一栏或用 --python 指定。</translation>
</message>
<message>
<source>There is no agent called {name}. Choose one of {names}, or add a model in the window.</source>
<translation>没有名为{name}的智能体。请从 {names} 中选择，或在窗口中添加模型。</translation>
</message>
<message>
<source>There is no case to run in {paths}.</source>
<translation>{paths} 中没有可运行的用例。</translation>
</message>
<message>
<source>There is no dialect {name}. Choose one of {names}.</source>
<translation>没有名为 {name} 的方言。请从 {names} 中选择。</translation>
</message>
<message>
<source>There is no file at {path}. Give the path of an APK.</source>
<translation>{path} 处没有文件。请提供 APK 的路径。</translation>
</message>
<message>
<source>There is no model yet.</source>
<translation>还没有模型。</translation>
</message>
<message>
<source>There is no scrcpy server, so a phone's picture and input will be slow.</source>
<translation>没有 scrcpy 服务端，手机的画面和输入会很慢。</translation>
</message>
<message>
<source>There is no session {session}. `tapdeck sessions` lists them.</source>
<translation>没有会话{session}。可用 `tapdeck sessions` 列出所有会话。</translation>
</message>
<message>
<source>There is no such folder. Choose the one that holds the cases.</source>
<translation>没有这个文件夹。请选择存放用例的文件夹。</translation>
</message>
<message>
<source>There is no suite run {id}. `tapdeck suites` lists them.</source>
<translation>没有套件运行 {id}。可用 `tapdeck suites` 列出。</translation>
</message>
<message>
<source>There is no text to type.</source>
<translation>没有可输入的文本。</translation>
</message>
<message>
<source>There is nothing to inspect, because {reason}.</source>
<translation>没有可检查的元素，因为{reason}。</translation>
</message>
<message>
<source>There was no text to erase.</source>
<translation>没有可删除的文字。</translation>
</message>
<message>
<source>There was nobody to approve it: {title}.</source>
<translation>无人批准：{title}。</translation>
</message>
<message>
<source>There was nobody to approve the step. Pass --auto to run unattended.</source>
<translation>没有人批准该步骤。如需无人值守运行，请传入 --auto。</translation>
</message>
<message>
<source>These flows call it, and will not run: {files}.</source>
<translation>以下流程调用了它，将无法运行：{files}。</translation>
</message>
<message>
<source>These go to the trash: {files}.</source>
<translation>以下文件将移入回收站：{files}。</translation>
</message>
<message>
<source>These may be one screen, and were kept apart: {names}.</source>
<translation>以下屏幕可能相同，但未合并：{names}。</translation>
</message>
<message>
<source>These parts</source>
<translation>以下部分</translation>
</message>
<message>
<source>These runs are of different frozen lists. Run both on the same one.</source>
<translation>这两次运行使用了不同的冻结列表。请用同一个列表运行。</translation>
</message>
<message>
<source>These sessions</source>
<translation>这些会话</translation>
</message>
<message>
<source>These tasks are missing or have changed: {ids}.</source>
<translation>以下任务缺失或已改变：{ids}。</translation>
</message>
<message>
<source>These tasks or their judges changed between the runs, and are left out: {ids}.</source>
<translation>以下任务或其判定方式在两次运行之间有变化，未纳入比较：{ids}。</translation>
</message>
<message>
<source>These tasks were not scored in both runs, and are left out: {ids}.</source>
<translation>以下任务没有在两次运行中都计分，已略去：{ids}。</translation>
</message>
<message>
<source>These tasks' pictures or their judges' code have changed: {ids}.</source>
<translation>这些任务的图片或判定代码已更改：{ids}。</translation>
</message>
<message>
<source>This action has no target</source>
<translation>此操作没有目标</translation>
</message>
<message>
<source>This adb can pair over Wi-Fi.</source>
<translation>此 adb 支持通过 Wi-Fi 配对。</translation>
</message>
<message>
<source>This case has no check, so it passes whatever the app shows.</source>
<translation>此用例没有检查点，无论应用显示什么都会通过。</translation>
</message>
<message>
<source>This computer</source>
<translation>本机</translation>
</message>
<message>
<source>This dialect uses no coordinates, so there is nothing to calibrate.</source>
<translation>此方言不使用坐标，无需校准。</translation>
</message>
<message>
<source>This executes the code in {path} with your rights, and clears the chosen apps' data on the phone.</source>
<translation>这会以你的权限执行 {path} 中的代码，并清除手机上所选应用的数据。</translation>
</message>
<message>
<source>This installation lacks {path}. Install Tapdeck again.</source>
<translation>此安装缺少 {path}。请重新安装 Tapdeck。</translation>
</message>
<message>
<source>This is a rerun, with only what did not pass in suite run {id}.</source>
<translation>这是一次重跑，只包含套件运行 {id} 中未通过的用例。</translation>
</message>
<message>
<source>This is the model's own claim. Check the screen.</source>
<translation>这只是模型自己的声明。请检查屏幕。</translation>
</message>
<message>
<source>This is the next step of the instruction.</source>
<translation>这是指令中的下一步。</translation>
</message>
<message>
<source>This is the one you chose.</source>
<translation>这是你选择的那一个。</translation>
</message>
<message>
<source>This line or the one above has a no-break or full-width space. Type a plain one.</source>
<translation>这一行或上一行含有不换行空格或全角空格。请改用普通空格。</translation>
</message>
<message>
<source>This list</source>
<translation>显示本列表</translation>
</message>
<message>
<source>This log has another session with the id {id}. Delete that one, or set another TAPDECK_HOME.</source>
<translation>此日志中已有另一个 ID 为 {id} 的会话。请删除它，或设置另一个 TAPDECK_HOME。</translation>
</message>
<message>
<source>This model only acts, so subgoals are off.</source>
<translation>此模型只输出操作，因此已关闭子目标。</translation>
</message>
<message>
<source>This needs Android 11 or later, on the same network as this computer. On the phone, open Developer options, Wireless debugging, “Pair device with pairing code”. Keep that box open, and copy the address and the code from it.</source>
<translation>需要 Android 11 或更高版本，且手机与本机在同一网络。在手机上依次打开“开发者选项”“无线调试”“使用配对码配对设备”。保持该弹窗打开，并填入其中的地址和配对码。</translation>
</message>
<message>
<source>This phone gives no serial number or Android ID, so no answer can be kept for it. Set {name} to allow or deny instead.</source>
<translation>这台手机未提供序列号或 Android ID，无法为它保存选择。请改为将 {name} 设为 allow 或 deny。</translation>
</message>
<message>
<source>This phone has no app called {name}. It has {listed}.</source>
<translation>这部手机上没有名为 {name} 的应用。它有 {listed}。</translation>
</message>
<message>
<source>This phone has no app called {name}. Use the name under its icon, or its package.</source>
<translation>这部手机上没有名为 {name} 的应用。请使用图标下方的名称或包名。</translation>
</message>
<message>
<source>This phone is simulated, and cannot do that. Use a real phone or an emulator.</source>
<translation>这是模拟的手机，无法执行此操作。请使用真机或模拟器。</translation>
</message>
<message>
<source>This run alone</source>
<translation>仅此次运行</translation>
</message>
<message>
<source>This run departs from {path}. {how}</source>
<translation>本次运行偏离了 {path}。{how}</translation>
</message>
<message>
<source>This screen has no UI tree, so I cannot find {name}. Do the step by hand, or answer “skip”.</source>
<translation>此屏幕没有界面树，我无法找到{name}。请手动完成这一步，或回答“跳过”。</translation>
</message>
<message>
<source>This session is too large for a bundle. Record a shorter one that shows the fault.</source>
<translation>此会话太大，无法打包。请录制一个更短且能重现问题的会话。</translation>
</message>
<message>
<source>This session ran on recorded screens, so no phone can replay it.</source>
<translation>此会话是在录制屏幕上运行的，无法在手机上回放。</translation>
</message>
<message>
<source>This step has no text to turn into a variable. Choose one that types or names one.</source>
<translation>此步骤没有可转为变量的文本。请选择输入或引用了文本的步骤。</translation>
</message>
<message>
<source>This step is next.</source>
<translation>接下来执行此步骤。</translation>
</message>
<message>
<source>This user may not open its USB port. Install Android's udev rules, then plug it in again.</source>
<translation>当前用户无权访问其 USB 端口。请安装 Android 的 udev 规则，然后重新插入。</translation>
</message>
<message>
<source>This user may not open the USB port of {name}.</source>
<translation>当前用户无权访问 {name} 的 USB 端口。</translation>
</message>
<message>
<source>This value</source>
<translation>指定值</translation>
</message>
<message>
<source>Those are one screen already. Choose two or more.</source>
<translation>它们已经是同一个屏幕。请选择两个或更多屏幕。</translation>
</message>
<message>
<source>Tick a session, or add a folder or a file.</source>
<translation>请勾选一个会话，或添加文件夹或文件。</translation>
</message>
<message>
<source>Tick what to add. Equal screens are merged, and the model in the top bar is asked in doubt.</source>
<translation>勾选要添加的内容。相同的屏幕会被合并，存疑时询问顶栏中的模型。</translation>
</message>
<message>
<source>Time</source>
<translation>耗时</translation>
</message>
<message>
<source>Time</source>
<comment>taken</comment>
<translation>耗时</translation>
</message>
<message>
<source>Time budget</source>
<translation>时间上限</translation>
</message>
<message>
<source>To change that, {allow}.</source>
<translation>如需更改，请{allow}。</translation>
</message>
<message>
<source>To paste without scrcpy, {allow}.</source>
<translation>如需在没有 scrcpy 时粘贴，请{allow}。</translation>
</message>
<message>
<source>To run it, allow risky actions in the dialog or with --allow-risky.</source>
<translation>如需运行，请在对话框中或用 --allow-risky 允许有风险的动作。</translation>
</message>
<message>
<source>To use phones that are plugged into another computer, give the address of its adb server. Leave it empty for this computer's own. An adb server has no password, so reach it through an SSH tunnel or on a network that you trust.</source>
<translation>要使用连在另一台电脑上的手机，请填写那台电脑的 adb 服务器地址。留空则使用本机的服务器。adb 服务器没有密码，请通过 SSH 隧道或可信网络访问。</translation>
</message>
<message>
<source>Toggle airplane mode</source>
<translation>切换飞行模式</translation>
</message>
<message>
<source>Toggle dark mode</source>
<translation>切换深色模式</translation>
</message>
<message>
<source>Token budget</source>
<translation>Token 上限</translation>
</message>
<message>
<source>Token limit</source>
<translation>Token 上限</translation>
</message>
<message>
<source>Tokens</source>
<translation>Token</translation>
</message>
<message>
<source>Tokens in</source>
<comment>audit heading</comment>
<translation>输入 Token</translation>
</message>
<message>
<source>Tokens out</source>
<comment>audit heading</comment>
<translation>输出 Token</translation>
</message>
<message>
<source>Tokens unknown</source>
<translation>Token 数未知</translation>
</message>
<message>
<source>Told to the agent</source>
<translation>已告知智能体</translation>
</message>
<message>
<source>Too little of its picture could be read.</source>
<translation>画面中能识别的内容太少。</translation>
</message>
<message>
<source>Traces may still be in the log's files, because they cannot be rewritten while a run is going on. Tapdeck erases them when it next lists the sessions after the run.</source>
<translation>运行期间无法重写日志文件，其中可能仍有残留。Tapdeck 会在运行结束后下次列出会话时擦除。</translation>
</message>
<message>
<source>Traces may still be in the log's files, because they could not be rewritten. That takes free space of twice their size. Tapdeck tries again when it next lists the sessions.</source>
<translation>未能重写日志文件，其中可能仍有残留。重写需要两倍于日志大小的可用空间。Tapdeck 会在下次列出会话时重试。</translation>
</message>
<message>
<source>Training data…</source>
<translation>训练数据…</translation>
</message>
<message>
<source>Trajectories, at most</source>
<translation>最多轨迹数</translation>
</message>
<message>
<source>Trajectory folder…</source>
<translation>轨迹文件夹…</translation>
</message>
<message>
<source>Travel along a route</source>
<translation>沿路线移动</translation>
</message>
<message>
<source>Tree requests</source>
<comment>audit heading</comment>
<translation>界面树请求</translation>
</message>
<message>
<source>Trigger</source>
<comment>audit heading</comment>
<translation>触发原因</translation>
</message>
<message>
<source>True</source>
<comment>audit</comment>
<translation>是</translation>
</message>
<message>
<source>Try again</source>
<translation>重试</translation>
</message>
<message>
<source>Try again, or check the provider's status.</source>
<translation>请重试，或查看服务商的状态。</translation>
</message>
<message>
<source>Try again, or raise the profile's deadline.</source>
<translation>请重试，或延长配置中的超时时间。</translation>
</message>
<message>
<source>Try another kind, result or phone.</source>
<translation>请换一种类型、结果或手机。</translation>
</message>
<message>
<source>Try models…</source>
<translation>试用模型…</translation>
</message>
<message>
<source>Try the practice phone</source>
<translation>试用练习手机</translation>
</message>
<message>
<source>Try this step again</source>
<translation>重试此步骤</translation>
</message>
<message>
<source>Trying again in {seconds} s…</source>
<translation>{seconds} 秒后重试…</translation>
</message>
<message>
<source>Turn the screen to {orientation}</source>
<translation>将屏幕转到 {orientation}</translation>
</message>
<message>
<source>Twice at most; then it is over to you.</source>
<translation>最多两次，之后交由你处理。</translation>
</message>
<message>
<source>Two arguments have the same name. Rename one.</source>
<translation>有两个参数同名。请重命名其中一个。</translation>
</message>
<message>
<source>Two profiles have the same name. Rename one.</source>
<translation>有两个配置同名。请重命名其中一个。</translation>
</message>
<message>
<source>Two recoveries have not helped: {cause}.</source>
<translation>两次恢复均未奏效：{cause}。</translation>
</message>
<message>
<source>Type</source>
<translation>输入</translation>
</message>
<message>
<source>Type a random city name</source>
<translation>输入随机城市名</translation>
</message>
<message>
<source>Type a random color name</source>
<translation>输入随机颜色名</translation>
</message>
<message>
<source>Type a random country name</source>
<translation>输入随机国家名</translation>
</message>
<message>
<source>Type a random email</source>
<translation>输入随机邮箱</translation>
</message>
<message>
<source>Type a random number</source>
<translation>输入随机数字</translation>
</message>
<message>
<source>Type a random person name</source>
<translation>输入随机人名</translation>
</message>
<message>
<source>Type a random text</source>
<translation>输入随机文本</translation>
</message>
<message>
<source>Type an instruction to insert its steps</source>
<translation>输入指令以插入其步骤</translation>
</message>
<message>
<source>Type into {name}</source>
<translation>在{name}中输入</translation>
</message>
<message>
<source>Type {text}</source>
<translation>输入{text}</translation>
</message>
<message>
<source>Type {text} and submit</source>
<translation>输入{text}并提交</translation>
</message>
<message>
<source>Type “{text}”</source>
<translation>输入“{text}”</translation>
</message>
<message>
<source>Typed as keys</source>
<translation>已通过按键输入</translation>
</message>
<message>
<source>UI tree</source>
<translation>界面树</translation>
</message>
<message>
<source>UI tree server</source>
<translation>界面树服务</translation>
</message>
<message>
<source>UI tree server…</source>
<translation>界面树服务…</translation>
</message>
<message>
<source>UI-TARS 1.0, and the hosted Doubao UI-TARS and Seed models</source>
<translation>UI-TARS 1.0，以及托管的豆包 UI-TARS 和 Seed 模型</translation>
</message>
<message>
<source>UI-Venus 1.5, from Ant Group</source>
<translation>蚂蚁集团的 UI-Venus 1.5</translation>
</message>
<message>
<source>Unchanged</source>
<comment>API key</comment>
<translation>保持不变</translation>
</message>
<message>
<source>Undo</source>
<translation>撤销</translation>
</message>
<message>
<source>Undo edit</source>
<translation>撤销编辑</translation>
</message>
<message>
<source>Undo the edit</source>
<translation>撤销编辑</translation>
</message>
<message>
<source>Unfinished</source>
<translation>未完成</translation>
</message>
<message>
<source>Unlock it. Tapdeck keeps a phone awake while it is connected, but does not unlock it.</source>
<translation>请解锁手机。Tapdeck 会在连接期间保持手机亮屏，但不会为其解锁。</translation>
</message>
<message>
<source>Unlock the phone and accept its “Allow USB debugging?” question.</source>
<translation>请解锁手机，并在“允许 USB 调试吗？”对话框中点击“允许”。</translation>
</message>
<message>
<source>Unlock the phone, switch on “Install via USB” in its developer options, and accept its question.</source>
<translation>请解锁手机，在“开发者选项”中开启“USB 安装”，并在弹出的询问中确认。</translation>
</message>
<message>
<source>Unplug it and plug it in again, or switch its debugging off and on.</source>
<translation>请拔下后重新插入，或关闭再开启 USB 调试。</translation>
</message>
<message>
<source>Unreadable: {problem}.</source>
<translation>无法解析：{problem}。</translation>
</message>
<message>
<source>Unsaved edits</source>
<translation>未保存的修改</translation>
</message>
<message>
<source>Unsaved files</source>
<translation>未保存的文件</translation>
</message>
<message>
<source>Unset {name}.</source>
<translation>请取消设置 {name}。</translation>
</message>
<message>
<source>Until {evidence}</source>
<translation>直到{evidence}</translation>
</message>
<message>
<source>Unverified · {state}</source>
<translation>未验证 · {state}</translation>
</message>
<message>
<source>Unverified: it could not be read</source>
<translation>未验证：无法读取</translation>
</message>
<message>
<source>Up</source>
<comment>key</comment>
<translation>上</translation>
</message>
<message>
<source>Update Tapdeck.</source>
<translation>请更新 Tapdeck。</translation>
</message>
<message>
<source>Update the phone, or use a newer phone or emulator image.</source>
<translation>请升级手机系统，或改用更新的手机或模拟器镜像。</translation>
</message>
<message>
<source>Updated {files}.</source>
<translation>已更新 {files}。</translation>
</message>
<message>
<source>Use</source>
<comment>the phone</comment>
<translation>操作</translation>
</message>
<message>
<source>Use a cable, Wi-Fi or an emulator.</source>
<translation>使用数据线、Wi-Fi 或模拟器。</translation>
</message>
<message>
<source>Use another id.</source>
<translation>请换一个 id。</translation>
</message>
<message>
<source>Use another name.</source>
<translation>请换一个名称。</translation>
</message>
<message>
<source>Use memory in runs</source>
<translation>运行时使用记忆</translation>
</message>
<message>
<source>Use one runFlow with `when` for each.</source>
<translation>请为每种情况各写一个带 `when` 的 runFlow。</translation>
</message>
<message>
<source>Use openLink.</source>
<translation>请使用 openLink。</translation>
</message>
<message>
<source>Use repeat to loop.</source>
<translation>如需循环，请使用 repeat。</translation>
</message>
<message>
<source>Use the mirror with the mouse, the wheel and the keyboard. What you do becomes steps. {advice}</source>
<translation>用鼠标、滚轮和键盘操作投屏，你的操作会记为步骤。{advice}</translation>
</message>
<message>
<source>Use the practice phone</source>
<translation>使用练习手机</translation>
</message>
<message>
<source>Use the stock dump</source>
<translation>使用自带的 dump</translation>
</message>
<message>
<source>Use this phone</source>
<translation>使用此手机</translation>
</message>
<message>
<source>Use this server</source>
<translation>使用此服务器</translation>
</message>
<message>
<source>Use this space</source>
<translation>使用此坐标系</translation>
</message>
<message>
<source>Use whole numbers and an ASCII comma.</source>
<translation>请使用整数和半角逗号。</translation>
</message>
<message>
<source>Using screencap and input, which are slow. {problem}</source>
<translation>正在使用 screencap 和 input，速度较慢。{problem}</translation>
</message>
<message>
<source>Value</source>
<comment>audit heading</comment>
<translation>数值</translation>
</message>
<message>
<source>Value of {name}</source>
<translation>{name} 的值</translation>
</message>
<message>
<source>Values</source>
<translation>变量值</translation>
</message>
<message>
<source>Values for this run: NAME=value; OTHER=value</source>
<translation>本次运行的变量值：NAME=value; OTHER=value</translation>
</message>
<message>
<source>Values for this run: {values}</source>
<translation>本次运行的变量值：{values}</translation>
</message>
<message>
<source>Variables</source>
<translation>变量</translation>
</message>
<message>
<source>Verified: it was as asked</source>
<translation>已验证：与要求一致</translation>
</message>
<message>
<source>Verifiers that raised an error</source>
<translation>抛出错误的验证器</translation>
</message>
<message>
<source>Video</source>
<translation>视频</translation>
</message>
<message>
<source>Video cannot be recorded, because the FFmpeg in this copy of av has none of these encoders: {names}. Install av's own wheel, or run without video.</source>
<translation>无法录像，因为此 av 所带的 FFmpeg 没有以下任何一种编码器：{names}。请安装 av 官方的 wheel，或不录像运行。</translation>
</message>
<message>
<source>Video file…</source>
<translation>视频文件…</translation>
</message>
<message>
<source>Video off</source>
<translation>录像：关</translation>
</message>
<message>
<source>Video on</source>
<translation>录像：开</translation>
</message>
<message>
<source>Video settings</source>
<translation>视频设置</translation>
</message>
<message>
<source>Video settings…</source>
<translation>视频设置…</translation>
</message>
<message>
<source>Videos (*.mp4)</source>
<translation>视频 (*.mp4)</translation>
</message>
<message>
<source>Volume down</source>
<translation>音量减键</translation>
</message>
<message>
<source>Volume up</source>
<translation>音量加键</translation>
</message>
<message>
<source>Wait</source>
<translation>等待</translation>
</message>
<message>
<source>Wait</source>
<comment>step title</comment>
<translation>等待</translation>
</message>
<message>
<source>Wait a little and try again, or check the account's quota.</source>
<translation>请稍后重试，或检查账户配额。</translation>
</message>
<message>
<source>Wait for the screen to rest</source>
<translation>等待屏幕静止</translation>
</message>
<message>
<source>Wait until Android has started.</source>
<translation>请等待 Android 启动完成。</translation>
</message>
<message>
<source>Wait until {condition}</source>
<translation>等待{condition}</translation>
</message>
<message>
<source>Wait {seconds:g} s</source>
<translation>等待 {seconds:g} 秒</translation>
</message>
<message>
<source>Waiting</source>
<comment>case</comment>
<translation>等待中</translation>
</message>
<message>
<source>Waiting</source>
<comment>step state</comment>
<translation>等待中</translation>
</message>
<message>
<source>Waiting for the first picture. An app that forbids capture gives none.</source>
<translation>正在等待首帧画面。禁止截屏的应用不会有画面。</translation>
</message>
<message>
<source>Waiting for the phone to scan the code…</source>
<translation>正在等待手机扫码…</translation>
</message>
<message>
<source>Waiting for the screen…</source>
<translation>正在等待屏幕稳定…</translation>
</message>
<message>
<source>Waiting for you</source>
<translation>等待你处理</translation>
</message>
<message>
<source>Waiting for {client}…</source>
<translation>正在等待 {client}…</translation>
</message>
<message>
<source>Wake it, check that it is on the same network as this computer, and connect it again.</source>
<translation>请唤醒手机，确认它与这台电脑处于同一网络，然后重新连接。</translation>
</message>
<message>
<source>Warning</source>
<translation>警告</translation>
</message>
<message>
<source>Was the task achieved?</source>
<translation>任务完成了吗？</translation>
</message>
<message>
<source>Watch</source>
<translation>观看</translation>
</message>
<message>
<source>Watch it</source>
<translation>查看运行</translation>
</message>
<message>
<source>What should an agent do?</source>
<translation>智能体应当做什么？</translation>
</message>
<message>
<source>What should be done on the phone?</source>
<translation>要在手机上做什么？</translation>
</message>
<message>
<source>What should it do instead? (optional)</source>
<translation>应该改做什么？（可选）</translation>
</message>
<message>
<source>What you do on the phone becomes steps. Choose Pick to add a check.</source>
<translation>你在手机上的操作会变成步骤。选择“选取”可添加检查。</translation>
</message>
<message>
<source>When it was recorded</source>
<translation>录制时</translation>
</message>
<message>
<source>Whether {element} is there cannot be told: the picture shows {text}, which is very close.</source>
<translation>无法判断 {element} 是否存在：画面中有非常接近的 {text}。</translation>
</message>
<message>
<source>While it waited, {change}.</source>
<translation>等待期间，{change}。</translation>
</message>
<message>
<source>Who decided</source>
<translation>决定者</translation>
</message>
<message>
<source>Why (optional)</source>
<translation>原因（可选）</translation>
</message>
<message>
<source>Windows does not allow “{sign}” in the name {path}</source>
<translation>Windows 不允许名称 {path} 中含有“{sign}”</translation>
</message>
<message>
<source>Windows has no working USB driver for {name}.</source>
<translation>Windows 没有适用于 {name} 的可用 USB 驱动程序。</translation>
</message>
<message>
<source>Windows keeps the name {name} for a device</source>
<translation>{name} 是 Windows 保留的设备名</translation>
</message>
<message>
<source>With its variables filled in, {error}.</source>
<translation>填入变量后，{error}。</translation>
</message>
<message>
<source>With no UI tree, a tap must land near this point.</source>
<translation>没有界面树时，点击须落在此点附近。</translation>
</message>
<message>
<source>With the mouse wheel; the distance is an estimate.</source>
<translation>使用鼠标滚轮，距离为估计值。</translation>
</message>
<message>
<source>With {path}, the entry is over the contest's 20 MB. Use the original kit.</source>
<translation>加入 {path} 后，参赛作品超过了比赛的 20 MB 上限。请使用原始工具包。</translation>
</message>
<message>
<source>With {path}, the model would not be told its task. Put {placeholder} in prompt or task.</source>
<translation>使用 {path} 时，模型收不到任务。请在 prompt 或 task 中写上 {placeholder}。</translation>
</message>
<message>
<source>Words</source>
<comment>of risk</comment>
<translation>风险词</translation>
</message>
<message>
<source>Words in the picture</source>
<translation>画面中的文字</translation>
</message>
<message>
<source>Worse in B</source>
<translation>B 中更差</translation>
</message>
<message>
<source>Write \u0024 for it.</source>
<translation>请把它写成 \u0024。</translation>
</message>
<message>
<source>Write a debug log</source>
<translation>写入调试日志</translation>
</message>
<message>
<source>Write a note</source>
<translation>写一条笔记</translation>
</message>
<message>
<source>Write a note that says "milk"</source>
<translation>写一条内容为“milk”的笔记</translation>
</message>
<message>
<source>Write each as NAME: value beneath it.</source>
<translation>请在其下方逐行写成 NAME: value。</translation>
</message>
<message>
<source>Write it as [one, two].</source>
<translation>请写成 [one, two] 的形式。</translation>
</message>
<message>
<source>Write it like [python, verify.py].</source>
<translation>请写成 [python, verify.py] 这样的形式。</translation>
</message>
<message>
<source>Write one below, or run an example.</source>
<translation>在下方输入指令，或运行一个示例。</translation>
</message>
<message>
<source>Write one beside the phone, record one by hand, or open a folder of Maestro flows.</source>
<translation>在手机旁编写一个、手动录制一个，或打开一个 Maestro 流程文件夹。</translation>
</message>
<message>
<source>Write one such as “- tapOn: Save”.</source>
<translation>请写成“- tapOn: Save”这样的命令。</translation>
</message>
<message>
<source>Write the character itself.</source>
<translation>请直接写出该字符。</translation>
</message>
<message>
<source>Write the path with /.</source>
<translation>请用 / 书写路径。</translation>
</message>
<message>
<source>Write the task's instruction first.</source>
<translation>请先写下任务的指令。</translation>
</message>
<message>
<source>Write the value itself.</source>
<translation>请直接写出值。</translation>
</message>
<message>
<source>Write the values as NAME=value, with ; between them.</source>
<translation>请按 NAME=value 的格式填写，多个值之间用英文分号 ; 分隔。</translation>
</message>
<message>
<source>Write true or false.</source>
<translation>请写 true 或 false。</translation>
</message>
<message>
<source>Write “- action: back”.</source>
<translation>请写成“- action: back”。</translation>
</message>
<message>
<source>Wrong at state {states}.</source>
<translation>在状态 {states} 出错。</translation>
</message>
<message>
<source>Wrong. The case accepts: {moves}</source>
<translation>错误。用例接受：{moves}</translation>
</message>
<message>
<source>Wrote {file} and {matrix}.</source>
<translation>已写入 {file} 和 {matrix}。</translation>
</message>
<message>
<source>Yes</source>
<translation>是</translation>
</message>
<message>
<source>You have the phone</source>
<translation>你已接管手机</translation>
</message>
<message>
<source>You refused this: {action}.</source>
<translation>你拒绝了此操作：{action}。</translation>
</message>
<message>
<source>Your answer</source>
<translation>你的回答</translation>
</message>
<message>
<source>Your changes to {names} are lost.</source>
<translation>对 {names} 的更改将会丢失。</translation>
</message>
<message>
<source>Your own agent's file…</source>
<translation>自己的智能体文件…</translation>
</message>
<message>
<source>Your own tasks, in YAML or CSV, on a phone. Their verifiers run as code on this computer.</source>
<translation>你自己的任务（YAML 或 CSV），在手机上运行。其验证程序会作为代码在本机执行。</translation>
</message>
<message>
<source>Your own words, or the vendor's</source>
<translation>你自己的或厂商的提示词</translation>
</message>
<message>
<source>Your unsaved changes to {names} are back.</source>
<translation>已恢复你对 {names} 未保存的修改。</translation>
</message>
<message>
<source>ZIP files (*.zip)</source>
<translation>ZIP 文件 (*.zip)</translation>
</message>
<message>
<source>Zip files (*.zip)</source>
<translation>Zip 文件 (*.zip)</translation>
</message>
<message>
<source>Zoom in</source>
<translation>放大</translation>
</message>
<message>
<source>Zoom out</source>
<translation>缩小</translation>
</message>
<message>
<source>a change to an account</source>
<translation>账号变更</translation>
</message>
<message>
<source>a comma or {closing}</source>
<translation>逗号或 {closing}</translation>
</message>
<message>
<source>a command was cut off</source>
<translation>一条命令被中断</translation>
</message>
<message>
<source>a control with no name</source>
<translation>没有名称的控件</translation>
</message>
<message>
<source>a data table needs from 1 to {most} rows</source>
<translation>数据表须有 1 到 {most} 行</translation>
</message>
<message>
<source>a field with no name</source>
<translation>没有名称的输入框</translation>
</message>
<message>
<source>a file's path cannot hold a variable</source>
<translation>文件路径不能包含变量</translation>
</message>
<message>
<source>a key must be a plain name</source>
<translation>键必须是普通名称</translation>
</message>
<message>
<source>a milestone asks for an answer, which the benchmark never credits</source>
<translation>某个里程碑要求给出答案，而基准测试从不为此计分</translation>
</message>
<message>
<source>a milestone's screen is not in the graph</source>
<translation>某个里程碑的屏幕不在图中</translation>
</message>
<message>
<source>a name and a colon</source>
<translation>名称和冒号</translation>
</message>
<message>
<source>a name in it is repeated, or leads out of its folder</source>
<translation>其中有重复的文件名，或文件名指向文件夹之外</translation>
</message>
<message>
<source>a part of it has no UI tree</source>
<translation>其中一部分没有界面树</translation>
</message>
<message>
<source>a payment</source>
<translation>付款</translation>
</message>
<message>
<source>a picture is too large</source>
<translation>图片过大</translation>
</message>
<message>
<source>a point needs both {x} and {y} and no more, not {value}</source>
<translation>坐标点必须恰好包含 {x} 和 {y}，而不是 {value}</translation>
</message>
<message>
<source>a price beside {name} has changed</source>
<translation>{name}旁的价格已变化</translation>
</message>
<message>
<source>a run of the folder leaves it out</source>
<translation>运行文件夹时会跳过它</translation>
</message>
<message>
<source>a run of the folder warns</source>
<translation>运行文件夹时会给出警告</translation>
</message>
<message>
<source>a text grows far too long</source>
<translation>有一段文本变得过长</translation>
</message>
<message>
<source>a text of length {length}</source>
<translation>长度为 {length} 的文字</translation>
</message>
<message>
<source>a trajectory cannot hold that action</source>
<translation>轨迹无法表示该动作</translation>
</message>
<message>
<source>a value</source>
<comment>expected in a reply</comment>
<translation>一个值</translation>
</message>
<message>
<source>a web page</source>
<translation>一个网页</translation>
</message>
<message>
<source>acting</source>
<comment>phase of a run</comment>
<translation>执行操作</translation>
</message>
<message>
<source>action</source>
<comment>end reason</comment>
<translation>操作失败</translation>
</message>
<message>
<source>action</source>
<comment>recovery level</comment>
<translation>操作</translation>
</message>
<message>
<source>action must name one action</source>
<translation>action 必须指定一个操作</translation>
</message>
<message>
<source>action_failed</source>
<comment>recovery trigger</comment>
<translation>操作失败</translation>
</message>
<message>
<source>actions</source>
<comment>audit figure</comment>
<translation>操作数</translation>
</message>
<message>
<source>adb server</source>
<translation>adb 服务器</translation>
</message>
<message>
<source>adb was not found, so no real phone can be used.</source>
<translation>未找到 adb，因此无法使用真机。</translation>
</message>
<message>
<source>adb was not found. Install Android's platform-tools and put adb on PATH.</source>
<translation>未找到 adb。请安装 Android platform-tools 并将 adb 加入 PATH。</translation>
</message>
<message>
<source>against B</source>
<translation>对比 B</translation>
</message>
<message>
<source>airplane mode</source>
<translation>飞行模式</translation>
</message>
<message>
<source>allow uiautomator2's server in the phone menu, with `tapdeck tree-server allow`, or with TAPDECK_TREE_SERVER=allow</source>
<translation>在手机菜单中、用 `tapdeck tree-server allow` 或用 TAPDECK_TREE_SERVER=allow 允许 uiautomator2 服务</translation>
</message>
<message>
<source>an unknown app</source>
<translation>未知应用</translation>
</message>
<message>
<source>and {n} more</source>
<translation>另有 {n} 处</translation>
</message>
<message>
<source>another app came to the front ({app})</source>
<translation>另一个应用切到了前台（{app}）</translation>
</message>
<message>
<source>another tool, such as Appium or Maestro, holds the phone's UI tree; close it</source>
<translation>手机的界面树被 Appium 或 Maestro 等其他工具占用，请将其关闭</translation>
</message>
<message>
<source>answer needs text</source>
<translation>answer 需要 text</translation>
</message>
<message>
<source>answer_pattern is not a regular expression ({error})</source>
<translation>answer_pattern 不是有效的正则表达式（{error}）</translation>
</message>
<message>
<source>answered</source>
<comment>intervention</comment>
<translation>回答</translation>
</message>
<message>
<source>answered {status}: {said}</source>
<translation>返回了 {status}：{said}</translation>
</message>
<message>
<source>app {version}</source>
<translation>应用版本 {version}</translation>
</message>
<message>
<source>assertion</source>
<comment>end reason</comment>
<translation>检查点失败</translation>
</message>
<message>
<source>assisted</source>
<comment>comparison</comment>
<translation>有人协助</translation>
</message>
<message>
<source>at {point}</source>
<comment>selector</comment>
<translation>坐标（{point}）</translation>
</message>
<message>
<source>both_failed</source>
<comment>comparison</comment>
<translation>均失败</translation>
</message>
<message>
<source>both_succeeded</source>
<comment>comparison</comment>
<translation>均成功</translation>
</message>
<message>
<source>bottom centre</source>
<translation>下方居中</translation>
</message>
<message>
<source>bottom left</source>
<translation>左下</translation>
</message>
<message>
<source>bottom right</source>
<translation>右下</translation>
</message>
<message>
<source>broke off in the middle of its reply</source>
<translation>在回复中途断开</translation>
</message>
<message>
<source>by hand</source>
<comment>intervention</comment>
<translation>手动操作</translation>
</message>
<message>
<source>calls without usage</source>
<comment>audit figure</comment>
<translation>未报告用量的调用</translation>
</message>
<message>
<source>cannot be reached ({cause})</source>
<translation>无法连接（{cause}）</translation>
</message>
<message>
<source>cannot be used ({error})</source>
<translation>无法使用（{error}）</translation>
</message>
<message>
<source>cannot be {value}</source>
<translation>不能是 {value}</translation>
</message>
<message>
<source>changed</source>
<comment>since its last run</comment>
<translation>已修改</translation>
</message>
<message>
<source>checkable</source>
<comment>element</comment>
<translation>可勾选</translation>
</message>
<message>
<source>checked</source>
<comment>element</comment>
<translation>已勾选</translation>
</message>
<message>
<source>checked</source>
<comment>element state</comment>
<translation>已勾选</translation>
</message>
<message>
<source>claims judged false</source>
<comment>audit figure</comment>
<translation>被判不实的声明</translation>
</message>
<message>
<source>claims of done</source>
<comment>audit figure</comment>
<translation>完成声明</translation>
</message>
<message>
<source>clickable</source>
<comment>element</comment>
<translation>可点击</translation>
</message>
<message>
<source>commands must be a list</source>
<translation>命令必须是列表</translation>
</message>
<message>
<source>completed</source>
<comment>progress</comment>
<translation>已完成</translation>
</message>
<message>
<source>config.yaml must hold keys</source>
<translation>config.yaml 必须由键组成</translation>
</message>
<message>
<source>confirmed</source>
<comment>claim of done</comment>
<translation>已证实</translation>
</message>
<message>
<source>cost</source>
<comment>audit figure</comment>
<translation>费用</translation>
</message>
<message>
<source>could_not_run</source>
<comment>audit status</comment>
<translation>无法运行</translation>
</message>
<message>
<source>crash</source>
<comment>end reason</comment>
<translation>Tapdeck 出错</translation>
</message>
<message>
<source>cycle</source>
<comment>recovery trigger</comment>
<translation>循环</translation>
</message>
<message>
<source>dark mode</source>
<translation>深色模式</translation>
</message>
<message>
<source>deleting something</source>
<translation>删除内容</translation>
</message>
<message>
<source>did not answer within {seconds:g} s</source>
<translation>未在 {seconds:g} 秒内响应</translation>
</message>
<message>
<source>differs</source>
<comment>end reason</comment>
<translation>屏幕与录制不符</translation>
</message>
<message>
<source>disabled</source>
<comment>element</comment>
<translation>已禁用</translation>
</message>
<message>
<source>disabled</source>
<comment>element state</comment>
<translation>已禁用</translation>
</message>
<message>
<source>done</source>
<comment>audit status</comment>
<translation>已完成</translation>
</message>
<message>
<source>edited</source>
<comment>intervention</comment>
<translation>编辑</translation>
</message>
<message>
<source>end reasons</source>
<comment>audit figure</comment>
<translation>结束原因</translation>
</message>
<message>
<source>ended</source>
<comment>audit status</comment>
<translation>已结束</translation>
</message>
<message>
<source>endpoint</source>
<comment>end reason</comment>
<translation>接口故障</translation>
</message>
<message>
<source>env (from API_BASE)</source>
<translation>env（来自 API_BASE）</translation>
</message>
<message>
<source>evalScript runs nothing outside ${…}</source>
<translation>evalScript 不会运行 ${…} 之外的内容</translation>
</message>
<message>
<source>expected the app {expected}, but {front} is in front</source>
<translation>预期应用为 {expected}，但前台是 {front}</translation>
</message>
<message>
<source>expected {gone}</source>
<translation>预期出现{gone}</translation>
</message>
<message>
<source>expected {gone}, but the screen shows {instead}</source>
<translation>预期出现{gone}，但屏幕显示的是{instead}</translation>
</message>
<message>
<source>expected {wanted}, found {found}</source>
<translation>应为{wanted}，实际为 {found}</translation>
</message>
<message>
<source>failed</source>
<comment>audit status</comment>
<translation>失败</translation>
</message>
<message>
<source>failed requests</source>
<comment>audit figure</comment>
<translation>失败的请求</translation>
</message>
<message>
<source>failure</source>
<comment>audit</comment>
<translation>失败</translation>
</message>
<message>
<source>faker's {name} cannot take these arguments.</source>
<translation>faker 的 {name} 不接受这些参数。</translation>
</message>
<message>
<source>file</source>
<comment>end reason</comment>
<translation>文件不可用</translation>
</message>
<message>
<source>flaky</source>
<comment>audit status</comment>
<translation>不稳定</translation>
</message>
<message>
<source>flows chooses nothing</source>
<translation>flows 没有选中任何流程</translation>
</message>
<message>
<source>flowsOrder names {name}, which is not among the flows that run. The order ends there.</source>
<translation>flowsOrder 中的 {name} 不在要运行的流程之中。顺序到此为止。</translation>
</message>
<message>
<source>focused</source>
<comment>element</comment>
<translation>已聚焦</translation>
</message>
<message>
<source>gave_up</source>
<comment>end reason</comment>
<translation>智能体放弃</translation>
</message>
<message>
<source>give only one of POINT, TYPE and PRESS</source>
<translation>POINT、TYPE 和 PRESS 只能给出一个</translation>
</message>
<message>
<source>give the point as x and y, each by its name</source>
<translation>请分别用 x 和 y 字段给出坐标点</translation>
</message>
<message>
<source>giving access or consent</source>
<translation>授权或同意</translation>
</message>
<message>
<source>has a bracket or a brace that does not fit: {glob}</source>
<translation>含有不配对的方括号或花括号：{glob}</translation>
</message>
<message>
<source>healed</source>
<comment>audit status</comment>
<translation>已自愈</translation>
</message>
<message>
<source>hint</source>
<comment>intervention</comment>
<translation>提示</translation>
</message>
<message>
<source>hit {hits} of {total} targets</source>
<translation>命中了 {total} 个目标中的 {hits} 个</translation>
</message>
<message>
<source>http needs a port from 1 to 65535. Check the address.</source>
<translation>http 需要 1 到 65535 之间的端口。请检查地址。</translation>
</message>
<message>
<source>http needs an address that starts with http:// or https://. Check its variables.</source>
<translation>http 需要以 http:// 或 https:// 开头的地址。请检查其中的变量。</translation>
</message>
<message>
<source>http takes an address, and then an object with headers and body.</source>
<translation>http 的参数是一个地址，以及一个含有 headers 和 body 的对象。</translation>
</message>
<message>
<source>id {id}</source>
<comment>selector</comment>
<translation>元素（id：{id}）</translation>
</message>
<message>
<source>imported memory</source>
<translation>导入的记忆</translation>
</message>
<message>
<source>improved</source>
<comment>comparison</comment>
<translation>改善</translation>
</message>
<message>
<source>in Maestro, {name} does not see the {other} of the same env</source>
<translation>在 Maestro 中，{name} 看不到同一个 env 中的 {other}</translation>
</message>
<message>
<source>index must be a number from 1 to {most}, not {value}</source>
<translation>index 必须是 1 到 {most} 之间的数字，而不是 {value}</translation>
</message>
<message>
<source>interrupted</source>
<comment>audit status</comment>
<translation>已中断</translation>
</message>
<message>
<source>interventions</source>
<comment>audit figure</comment>
<translation>人工干预</translation>
</message>
<message>
<source>invalid replies</source>
<comment>audit figure</comment>
<translation>无效回复</translation>
</message>
<message>
<source>is a runaway pattern, which could take for ever to match: {pattern}</source>
<translation>是失控的正则表达式，可能永远匹配不完：{pattern}</translation>
</message>
<message>
<source>is empty</source>
<comment>after a key</comment>
<translation>为空</translation>
</message>
<message>
<source>is empty, and so would match any element</source>
<translation>为空，因此会匹配任何元素</translation>
</message>
<message>
<source>it cannot run until the sub-flow {name} is mended</source>
<translation>需先修正子流程 {name} 才能运行</translation>
</message>
<message>
<source>it did not answer in time</source>
<translation>它未及时响应</translation>
</message>
<message>
<source>it did not answer within {seconds:g} seconds</source>
<translation>它在 {seconds:g} 秒内没有回答</translation>
</message>
<message>
<source>it does not say what was done</source>
<translation>其中没有说明做了什么</translation>
</message>
<message>
<source>it gave no reason</source>
<translation>未给出原因</translation>
</message>
<message>
<source>it has more than {most:,} pixels</source>
<translation>其像素数超过 {most:,}</translation>
</message>
<message>
<source>it has no {name}</source>
<translation>其中没有 {name}</translation>
</message>
<message>
<source>it holds more than {most:,} files</source>
<translation>其中的文件超过 {most:,} 个</translation>
</message>
<message>
<source>it holds more than {most:,} records</source>
<translation>其中的记录超过 {most:,} 条</translation>
</message>
<message>
<source>it is damaged, or is no bundle ({error})</source>
<translation>它已损坏，或不是证据包（{error}）</translation>
</message>
<message>
<source>it is encrypted, or packed in an unusual way</source>
<translation>它已加密，或使用了不常见的压缩方式</translation>
</message>
<message>
<source>it is larger than {most} MB</source>
<translation>其大小超过 {most} MB</translation>
</message>
<message>
<source>it is not there</source>
<translation>它不在屏幕上</translation>
</message>
<message>
<source>it is redirected again and again</source>
<translation>它被反复重定向</translation>
</message>
<message>
<source>it leads on to {host}, which the script did not name</source>
<translation>它转向了脚本未指定的 {host}</translation>
</message>
<message>
<source>it looks so: {look}</source>
<translation>画面符合：{look}</translation>
</message>
<message>
<source>it ran on a graph without pictures</source>
<translation>它运行在没有截图的屏幕图上</translation>
</message>
<message>
<source>it sent no video</source>
<translation>它没有发送视频</translation>
</message>
<message>
<source>it was not kept</source>
<translation>未保留</translation>
</message>
<message>
<source>its JavaScript will fail</source>
<translation>它的 JavaScript 会出错</translation>
</message>
<message>
<source>its answer is longer than {n:,} bytes</source>
<translation>其响应超过 {n:,} 字节</translation>
</message>
<message>
<source>its connection ended</source>
<translation>其连接已断开</translation>
</message>
<message>
<source>its data table cannot be read</source>
<translation>无法读取其数据表</translation>
</message>
<message>
<source>its engine did not load ({error})</source>
<translation>识别引擎未能加载（{error}）</translation>
</message>
<message>
<source>its process ended with code {code}</source>
<translation>其进程已结束，退出码为 {code}</translation>
</message>
<message>
<source>its selector was recorded on several targets</source>
<translation>其选择器录制于多个目标</translation>
</message>
<message>
<source>its text holds a tag, such as &lt;image&gt;, that the trainer would take as its own</source>
<translation>其文本含有 &lt;image&gt; 之类会被训练程序当作自身标记的内容</translation>
</message>
<message>
<source>its whole picture is painted out to hide a secret</source>
<translation>为隐藏机密，其图片已被整张涂盖</translation>
</message>
<message>
<source>lists no models</source>
<translation>没有列出任何模型</translation>
</message>
<message>
<source>literal agent</source>
<translation>字面智能体</translation>
</message>
<message>
<source>log</source>
<comment>end reason</comment>
<translation>日志</translation>
</message>
<message>
<source>long clickable</source>
<comment>element</comment>
<translation>可长按</translation>
</message>
<message>
<source>looking</source>
<comment>phase of a run</comment>
<translation>观察屏幕</translation>
</message>
<message>
<source>max_seconds</source>
<comment>end reason</comment>
<translation>达到时间上限</translation>
</message>
<message>
<source>max_steps</source>
<comment>end reason</comment>
<translation>达到步数上限</translation>
</message>
<message>
<source>max_tokens</source>
<comment>end reason</comment>
<translation>达到 Token 上限</translation>
</message>
<message>
<source>middle centre</source>
<translation>正中</translation>
</message>
<message>
<source>middle left</source>
<translation>左侧居中</translation>
</message>
<message>
<source>middle right</source>
<translation>右侧居中</translation>
</message>
<message>
<source>model</source>
<comment>phase of a run</comment>
<translation>模型</translation>
</message>
<message>
<source>model calls</source>
<comment>audit figure</comment>
<translation>模型调用</translation>
</message>
<message>
<source>must be a name such as SMS_CODE, not {value}</source>
<translation>必须是 SMS_CODE 这样的名称，不能是{value}</translation>
</message>
<message>
<source>must be a number from {least} to {most}, not {value}</source>
<translation>必须是 {least} 到 {most} 之间的数字，不能是{value}</translation>
</message>
<message>
<source>must be a package such as com.example.app, not {value}</source>
<translation>必须是 com.example.app 这样的包名，不能是{value}</translation>
</message>
<message>
<source>must be a point such as 50%,80% or 540,1900, not {value}</source>
<translation>必须是 50%,80% 或 540,1900 这样的坐标，不能是{value}</translation>
</message>
<message>
<source>must be a position such as 48.86, 2.29, not {value}</source>
<translation>必须是 48.86, 2.29 这样的位置，而不是 {value}</translation>
</message>
<message>
<source>must be one of {choices}, not {value}</source>
<translation>必须是 {choices} 之一，不能是{value}</translation>
</message>
<message>
<source>must be true or false, not {value}</source>
<translation>必须是 true 或 false，不能是{value}</translation>
</message>
<message>
<source>must lie from 0% to 100%, not at {value}</source>
<translation>必须在 0% 到 100% 之间，不能是 {value}</translation>
</message>
<message>
<source>nearly all of the picture is painted out to hide a secret</source>
<translation>为隐藏机密，截图几乎全部被涂盖</translation>
</message>
<message>
<source>never stops sending</source>
<translation>一直在发送数据，没有结束</translation>
</message>
<message>
<source>no action leads to a milestone's screen</source>
<translation>没有任何操作能到达某个里程碑的屏幕</translation>
</message>
<message>
<source>no check</source>
<translation>没有检查</translation>
</message>
<message>
<source>no column is called instruction</source>
<translation>没有名为 instruction 的列</translation>
</message>
<message>
<source>no connection</source>
<translation>没有连接</translation>
</message>
<message>
<source>no model</source>
<translation>无模型</translation>
</message>
<message>
<source>no model is chosen, so give the action yourself</source>
<translation>未选择模型，请自行给出动作</translation>
</message>
<message>
<source>no permission</source>
<comment>phone's state</comment>
<translation>无权限</translation>
</message>
<message>
<source>no person decided it</source>
<translation>不是由人决定的</translation>
</message>
<message>
<source>no person decided it, and the session was judged a failure or its “done” was contradicted</source>
<translation>不是由人决定的，且该会话被判定为失败，或其“已完成”与证据矛盾</translation>
</message>
<message>
<source>no point</source>
<translation>未给出坐标</translation>
</message>
<message>
<source>no reason</source>
<translation>原因不明</translation>
</message>
<message>
<source>no reply in time</source>
<translation>响应超时</translation>
</message>
<message>
<source>no signal was logged</source>
<translation>日志中没有信号记录</translation>
</message>
<message>
<source>no {name} is beside {neighbours}</source>
<translation>{neighbours}旁边没有{name}</translation>
</message>
<message>
<source>no_app</source>
<comment>end reason</comment>
<translation>应用未安装</translation>
</message>
<message>
<source>no_new_evidence</source>
<comment>end reason</comment>
<translation>没有新证据</translation>
</message>
<message>
<source>no_tree</source>
<comment>end reason</comment>
<translation>无法读取界面树</translation>
</message>
<message>
<source>not connected</source>
<translation>未连接</translation>
</message>
<message>
<source>not enough space</source>
<translation>空间不足</translation>
</message>
<message>
<source>not_found</source>
<comment>end reason</comment>
<translation>未找到目标</translation>
</message>
<message>
<source>not_judged</source>
<comment>comparison</comment>
<translation>未判定</translation>
</message>
<message>
<source>nothing</source>
<comment>what a server said</comment>
<translation>无内容</translation>
</message>
<message>
<source>nothing among the checks can fail</source>
<translation>这些检查都不可能失败</translation>
</message>
<message>
<source>nothing on the screen is enough like the target</source>
<translation>屏幕上没有与目标足够相似的内容</translation>
</message>
<message>
<source>nothing on the screen looks like the target</source>
<translation>屏幕上没有与目标相像的内容</translation>
</message>
<message>
<source>nothing, or one text</source>
<translation>空，或一段文本</translation>
</message>
<message>
<source>official_success_without_agent_finish</source>
<comment>end reason</comment>
<translation>官方判定成功，智能体未自行结束</translation>
</message>
<message>
<source>offline</source>
<comment>phone's state</comment>
<translation>离线</translation>
</message>
<message>
<source>on {platform}</source>
<translation>处于 {platform} 平台</translation>
</message>
<message>
<source>one app name</source>
<translation>一个应用名称</translation>
</message>
<message>
<source>one point</source>
<translation>一个坐标点</translation>
</message>
<message>
<source>one text</source>
<translation>一段文本</translation>
</message>
<message>
<source>only_a</source>
<comment>comparison</comment>
<translation>仅 A 有</translation>
</message>
<message>
<source>only_b</source>
<comment>comparison</comment>
<translation>仅 B 有</translation>
</message>
<message>
<source>open Notes; tap New note; type "milk"; tap Save</source>
<translation>打开 Notes；点击 New note；输入“milk”；点击 Save</translation>
</message>
<message>
<source>open Shop; type "demo" into Username; type "tapdeck123" into Password; tap Sign in; tap Sencha; tap Add to cart; tap Pay</source>
<translation>打开 Shop；在 Username 中输入“demo”；在 Password 中输入“tapdeck123”；点击 Sign in；点击 Sencha；点击 Add to cart；点击 Pay</translation>
</message>
<message>
<source>open needs app</source>
<translation>open 需要 app</translation>
</message>
<message>
<source>operator</source>
<comment>end reason</comment>
<translation>操作员停止</translation>
</message>
<message>
<source>other</source>
<comment>phase of a run</comment>
<translation>其他</translation>
</message>
<message>
<source>outcomes</source>
<comment>audit figure</comment>
<translation>结果</translation>
</message>
<message>
<source>overruled the runtime</source>
<comment>intervention</comment>
<translation>否决运行时</translation>
</message>
<message>
<source>passed</source>
<comment>audit status</comment>
<translation>通过</translation>
</message>
<message>
<source>password</source>
<comment>element</comment>
<translation>密码</translation>
</message>
<message>
<source>pattern</source>
<comment>end reason</comment>
<translation>正则匹配超时</translation>
</message>
<message>
<source>phone</source>
<comment>end reason</comment>
<translation>手机故障</translation>
</message>
<message>
<source>pixels of the picture that was sent</source>
<translation>所发送图片的像素</translation>
</message>
<message>
<source>progress</source>
<comment>progress</comment>
<translation>有进展</translation>
</message>
<message>
<source>progress_regressed</source>
<comment>recovery trigger</comment>
<translation>进度倒退</translation>
</message>
<message>
<source>progress_stalled</source>
<comment>recovery trigger</comment>
<translation>进度停滞</translation>
</message>
<message>
<source>question</source>
<comment>end reason</comment>
<translation>提问无人回答</translation>
</message>
<message>
<source>ready</source>
<comment>phone's state</comment>
<translation>就绪</translation>
</message>
<message>
<source>recorded screens</source>
<translation>录制的屏幕</translation>
</message>
<message>
<source>recorded screens have none</source>
<translation>录制的屏幕没有界面树</translation>
</message>
<message>
<source>recoveries</source>
<comment>audit figure</comment>
<translation>恢复次数</translation>
</message>
<message>
<source>recoveries changed</source>
<comment>audit figure</comment>
<translation>改变了操作的恢复</translation>
</message>
<message>
<source>recoveries executed</source>
<comment>audit figure</comment>
<translation>已执行的恢复</translation>
</message>
<message>
<source>recoveries without trace</source>
<comment>audit figure</comment>
<translation>没有轨迹的恢复</translation>
</message>
<message>
<source>recovery_exhausted</source>
<comment>end reason</comment>
<translation>恢复次数用尽</translation>
</message>
<message>
<source>refused</source>
<comment>end reason</comment>
<translation>被拒绝</translation>
</message>
<message>
<source>regressed</source>
<comment>comparison</comment>
<translation>退步</translation>
</message>
<message>
<source>regressed</source>
<comment>progress</comment>
<translation>倒退</translation>
</message>
<message>
<source>rejected</source>
<comment>intervention</comment>
<translation>拒绝</translation>
</message>
<message>
<source>repeat</source>
<comment>recovery trigger</comment>
<translation>重复操作</translation>
</message>
<message>
<source>repeated_action</source>
<comment>end reason</comment>
<translation>重复操作</translation>
</message>
<message>
<source>reported an error: {said}</source>
<translation>报告了错误：{said}</translation>
</message>
<message>
<source>reset</source>
<comment>end reason</comment>
<translation>重置被拒绝</translation>
</message>
<message>
<source>review</source>
<comment>phase of a run</comment>
<translation>审核</translation>
</message>
<message>
<source>revisit</source>
<comment>recovery trigger</comment>
<translation>重回同一屏幕</translation>
</message>
<message>
<source>risky</source>
<comment>end reason</comment>
<translation>风险操作无人确认</translation>
</message>
<message>
<source>running</source>
<comment>audit status</comment>
<translation>运行中</translation>
</message>
<message>
<source>runs</source>
<comment>audit figure</comment>
<translation>运行次数</translation>
</message>
<message>
<source>runtime's questions</source>
<comment>phase of a run</comment>
<translation>运行时提问</translation>
</message>
<message>
<source>same id</source>
<translation>id 相同</translation>
</message>
<message>
<source>same id and similar label</source>
<translation>id 相同且标签相似</translation>
</message>
<message>
<source>same id, new label</source>
<translation>id 相同，标签已更改</translation>
</message>
<message>
<source>same kind of control in the same row</source>
<translation>同一行中的同类控件</translation>
</message>
<message>
<source>same kind, place and neighbours</source>
<translation>类型、位置和相邻元素相同</translation>
</message>
<message>
<source>same label</source>
<translation>标签相同</translation>
</message>
<message>
<source>same label and id</source>
<translation>标签和 id 相同</translation>
</message>
<message>
<source>same label, with a count</source>
<translation>标签相同，仅计数有别</translation>
</message>
<message>
<source>same neighbours, similar label</source>
<translation>相邻元素相同，标签相似</translation>
</message>
<message>
<source>same picture</source>
<translation>图像相同</translation>
</message>
<message>
<source>same place among its equals</source>
<translation>在同类元素中的位置相同</translation>
</message>
<message>
<source>same words, with other figures</source>
<translation>文字相同，数字不同</translation>
</message>
<message>
<source>scroll with a direction could mean either way; swipe between two points</source>
<translation>带方向的 scroll 含义不明确；请在两点之间 swipe</translation>
</message>
<message>
<source>scrollable</source>
<comment>element</comment>
<translation>可滚动</translation>
</message>
<message>
<source>seconds</source>
<comment>audit figure</comment>
<translation>耗时（秒）</translation>
</message>
<message>
<source>seconds must be a number from 0 to {most}, not {value}</source>
<translation>seconds 必须是 0 到 {most} 之间的数字，而不是 {value}</translation>
</message>
<message>
<source>selected</source>
<comment>element</comment>
<translation>已选中</translation>
</message>
<message>
<source>sending something</source>
<translation>发送内容</translation>
</message>
<message>
<source>sent something other than a chat reply: {said}</source>
<translation>返回的不是对话回复：{said}</translation>
</message>
<message>
<source>settling</source>
<comment>phase of a run</comment>
<translation>等待稳定</translation>
</message>
<message>
<source>similar id and neighbours</source>
<translation>id 和相邻元素相似</translation>
</message>
<message>
<source>similar id, new label</source>
<translation>id 相似，标签已更改</translation>
</message>
<message>
<source>similar label</source>
<translation>标签相似</translation>
</message>
<message>
<source>sliding {name} sideways may delete or archive it.</source>
<translation>横向滑动{name}可能会将其删除或归档。</translation>
</message>
<message>
<source>something risky</source>
<translation>其他风险操作</translation>
</message>
<message>
<source>something that cannot be undone</source>
<translation>无法撤销的操作</translation>
</message>
<message>
<source>stall</source>
<comment>recovery trigger</comment>
<translation>停滞</translation>
</message>
<message>
<source>stalled</source>
<comment>progress</comment>
<translation>停滞</translation>
</message>
<message>
<source>step {number} of session {session}</source>
<translation>会话 {session} 的第 {number} 步</translation>
</message>
<message>
<source>stopped</source>
<comment>audit status</comment>
<translation>已停止</translation>
</message>
<message>
<source>stopped</source>
<comment>intervention</comment>
<translation>停止</translation>
</message>
<message>
<source>strict rescues</source>
<comment>audit figure</comment>
<translation>严格挽救次数</translation>
</message>
<message>
<source>sub-flows are nested too deeply</source>
<translation>子流程嵌套过深</translation>
</message>
<message>
<source>sub-flows form a cycle: {route}</source>
<translation>子流程形成了循环：{route}</translation>
</message>
<message>
<source>sub-flows multiply into far too many commands</source>
<translation>子流程展开后的命令过多</translation>
</message>
<message>
<source>subgoal</source>
<comment>recovery level</comment>
<translation>子目标</translation>
</message>
<message>
<source>success</source>
<comment>audit</comment>
<translation>成功</translation>
</message>
<message>
<source>swipe needs a direction, or a start and an end</source>
<translation>swipe 需要 direction，或者 start 和 end</translation>
</message>
<message>
<source>text</source>
<translation>文本</translation>
</message>
<message>
<source>the Delete key may delete {name}.</source>
<translation>Delete 键可能会删除{name}。</translation>
</message>
<message>
<source>the Power key would lock the phone.</source>
<translation>电源键会锁定手机。</translation>
</message>
<message>
<source>the UI tree has more than {most:,} elements</source>
<translation>界面树的元素超过 {most:,} 个</translation>
</message>
<message>
<source>the UI tree is longer than {most:,} characters</source>
<translation>界面树超过 {most:,} 个字符</translation>
</message>
<message>
<source>the UI tree is nested more than {most} deep</source>
<translation>界面树嵌套超过 {most} 层</translation>
</message>
<message>
<source>the agent failed: {error}</source>
<translation>智能体出错：{error}</translation>
</message>
<message>
<source>the agent gave no action</source>
<translation>智能体没有给出动作</translation>
</message>
<message>
<source>the answer is larger than {most} MB</source>
<translation>响应超过 {most} MB</translation>
</message>
<message>
<source>the app</source>
<translation>应用</translation>
</message>
<message>
<source>the app shows nothing of itself in the UI tree</source>
<translation>该应用在界面树中没有任何内容</translation>
</message>
<message>
<source>the arguments of {verb} need names</source>
<translation>{verb} 的参数需要名称</translation>
</message>
<message>
<source>the call of {function} is cut off or broken</source>
<translation>对 {function} 的调用被截断或已损坏</translation>
</message>
<message>
<source>the case has no check</source>
<translation>用例没有检查点</translation>
</message>
<message>
<source>the companion does not say whether {name} was on or off</source>
<translation>伴随文件没有记录{name}当时是开还是关</translation>
</message>
<message>
<source>the contest can only tap, swipe, type, open an app and finish</source>
<translation>比赛只支持点击、滑动、输入、打开应用和完成</translation>
</message>
<message>
<source>the dialect cannot say its action</source>
<translation>该方言无法表达其动作</translation>
</message>
<message>
<source>the element</source>
<translation>元素</translation>
</message>
<message>
<source>the file has more than one list of commands</source>
<translation>文件中有多个命令列表</translation>
</message>
<message>
<source>the file holds no task</source>
<translation>文件中没有任务</translation>
</message>
<message>
<source>the file is empty</source>
<translation>文件为空</translation>
</message>
<message>
<source>the file is nested too deeply</source>
<translation>文件嵌套过深</translation>
</message>
<message>
<source>the file is not Unicode, and was read as {encoding}</source>
<translation>该文件不是 Unicode 文件，已按 {encoding} 读取</translation>
</message>
<message>
<source>the file is too long to be a flow</source>
<translation>文件过长，不能作为流程</translation>
</message>
<message>
<source>the file {path} is missing</source>
<translation>缺少文件 {path}</translation>
</message>
<message>
<source>the file's aliases or nesting make it far too large</source>
<translation>别名或嵌套使文件过于庞大</translation>
</message>
<message>
<source>the fingerprint was written by another version of Tapdeck</source>
<translation>该指纹由其他版本的 Tapdeck 写入</translation>
</message>
<message>
<source>the flow has no commands after a line of ---</source>
<translation>流程缺少 --- 行之后的命令</translation>
</message>
<message>
<source>the flow has no header with an appId</source>
<translation>流程缺少含 appId 的文件头</translation>
</message>
<message>
<source>the folder cannot run</source>
<translation>此文件夹无法运行</translation>
</message>
<message>
<source>the gallery</source>
<translation>相册</translation>
</message>
<message>
<source>the header has no appId</source>
<translation>文件头缺少 appId</translation>
</message>
<message>
<source>the header key {key} is ignored</source>
<translation>文件头中的键 {key} 会被忽略</translation>
</message>
<message>
<source>the id of {name} suggests {kind}.</source>
<translation>{name}的 id 表明它可能涉及{kind}。</translation>
</message>
<message>
<source>the last action did not help ({evidence})</source>
<translation>上一次操作没有帮助（{evidence}）</translation>
</message>
<message>
<source>the last actions have all left the screen as it was</source>
<translation>最近几次操作都没有改变屏幕</translation>
</message>
<message>
<source>the location</source>
<translation>位置</translation>
</message>
<message>
<source>the log has no picture of the screen that this step was taken on</source>
<translation>日志中没有执行此步骤时的屏幕画面</translation>
</message>
<message>
<source>the log names no task for it; a recording, a replay or a case needs an instruction</source>
<translation>日志中没有它的任务；录制、回放或用例需要一条指令</translation>
</message>
<message>
<source>the model reasoned but gave no answer</source>
<translation>模型只有推理，没有给出回答</translation>
</message>
<message>
<source>the model warns: {warning}.</source>
<translation>模型警告：{warning}。</translation>
</message>
<message>
<source>the operator acted before a UI tree was read</source>
<translation>操作员在界面树读取完成前进行了操作</translation>
</message>
<message>
<source>the operator refused or changed no proposal there</source>
<translation>操作员没有在该步拒绝或修改提议</translation>
</message>
<message>
<source>the orientation</source>
<translation>屏幕方向</translation>
</message>
<message>
<source>the permissions</source>
<translation>权限</translation>
</message>
<message>
<source>the phone could not start its H.264 encoder</source>
<translation>手机无法启动 H.264 编码器</translation>
</message>
<message>
<source>the phone gave no UI tree</source>
<translation>手机没有返回界面树</translation>
</message>
<message>
<source>the phone gave the UI tree of another display</source>
<translation>手机给出的是另一块屏幕的界面树</translation>
</message>
<message>
<source>the phone returned a damaged UI tree ({error})</source>
<translation>手机返回的界面树已损坏（{error}）</translation>
</message>
<message>
<source>the phone returned an empty UI tree</source>
<translation>手机返回的界面树为空</translation>
</message>
<message>
<source>the phone took too long to give its UI tree</source>
<translation>手机返回界面树超时</translation>
</message>
<message>
<source>the picture at ({x}, {y})</source>
<translation>位于 ({x}, {y}) 的图像</translation>
</message>
<message>
<source>the picture changed at the target</source>
<translation>目标处的画面已变化</translation>
</message>
<message>
<source>the picture differs at the target</source>
<translation>目标处的画面不同</translation>
</message>
<message>
<source>the picture differs where no text could be read</source>
<translation>画面在无法读取文字的地方有差异</translation>
</message>
<message>
<source>the picture is black: the screen is off, or the app forbids capture.</source>
<translation>画面全黑：屏幕已关闭，或应用禁止截屏。</translation>
</message>
<message>
<source>the point is not on the picture</source>
<translation>该点不在图片内</translation>
</message>
<message>
<source>the points</source>
<translation>坐标</translation>
</message>
<message>
<source>the proposal would have done the same</source>
<translation>原提议的效果相同</translation>
</message>
<message>
<source>the reasoning never ends, so the reply holds no action</source>
<translation>推理没有结束，因此回复中没有操作</translation>
</message>
<message>
<source>the recorded target</source>
<translation>录制的目标</translation>
</message>
<message>
<source>the reply holds more than one action</source>
<translation>回复包含多个操作</translation>
</message>
<message>
<source>the reply holds no action</source>
<translation>回复中没有操作</translation>
</message>
<message>
<source>the reply is empty</source>
<translation>回复为空</translation>
</message>
<message>
<source>the reply is longer than {most:,} characters</source>
<translation>回复超过 {most:,} 个字符</translation>
</message>
<message>
<source>the reply is nested too deeply</source>
<translation>回复嵌套过深</translation>
</message>
<message>
<source>the reply is not one tap at one point</source>
<translation>回复不是对单个点的一次点击</translation>
</message>
<message>
<source>the reply was cut off</source>
<translation>回复被截断</translation>
</message>
<message>
<source>the reply was cut off at the token limit</source>
<translation>回复因达到 Token 上限而被截断</translation>
</message>
<message>
<source>the reply was cut off at the token limit; raise the limit in the profile</source>
<translation>回复因达到 Token 上限而被截断；请在配置中提高上限</translation>
</message>
<message>
<source>the reply was cut off inside a point</source>
<translation>回复在坐标点中间被截断</translation>
</message>
<message>
<source>the reply was cut off inside a text</source>
<translation>回复在文本中间被截断</translation>
</message>
<message>
<source>the reply was cut off inside {tag}</source>
<translation>回复在 {tag} 中间被截断</translation>
</message>
<message>
<source>the row does not have one value for each column</source>
<translation>该行的值与列数不一致</translation>
</message>
<message>
<source>the row has more cells than there are columns</source>
<translation>这一行的单元格比列多</translation>
</message>
<message>
<source>the rules are in brackets</source>
<translation>规则写在了方括号中</translation>
</message>
<message>
<source>the rules can read nothing of this control.</source>
<translation>规则无法从此控件读到任何信息。</translation>
</message>
<message>
<source>the rules cannot see what appears at the edge during a drag.</source>
<translation>规则看不到拖动时屏幕边缘会出现什么。</translation>
</message>
<message>
<source>the rules cannot see what this would press, because that part has no UI tree.</source>
<translation>规则无法判断此操作会按到什么，因为该区域没有界面树。</translation>
</message>
<message>
<source>the rules cannot see what this would press, because {cause}.</source>
<translation>规则无法判断此操作会按到什么，因为{cause}。</translation>
</message>
<message>
<source>the rules cannot tell what Enter would press, since nothing has the focus.</source>
<translation>没有元素获得焦点，规则无法判断回车会按下什么。</translation>
</message>
<message>
<source>the rules cannot tell where a tab will take the focus.</source>
<translation>规则无法判断制表符会把焦点移到哪里。</translation>
</message>
<message>
<source>the run has left this screen twice by {action}, and is back</source>
<translation>运行已两次通过「{action}」离开此屏幕，现在又回来了</translation>
</message>
<message>
<source>the same {count} actions have gone round twice, back to this screen</source>
<translation>相同的 {count} 个操作已循环两轮，又回到此屏幕</translation>
</message>
<message>
<source>the screen is laid out differently</source>
<translation>屏幕布局不同</translation>
</message>
<message>
<source>the screen is turned the other way</source>
<translation>屏幕方向不同</translation>
</message>
<message>
<source>the screen never stops moving</source>
<translation>画面一直在变化</translation>
</message>
<message>
<source>the screen never stops moving, and the stock dump needs a still one; {allow}</source>
<translation>画面一直在变化，而自带的 dump 需要静止的画面；请{allow}</translation>
</message>
<message>
<source>the screen rotated</source>
<translation>屏幕发生了旋转</translation>
</message>
<message>
<source>the screen rotated while its UI tree was read</source>
<translation>读取界面树时屏幕发生了旋转</translation>
</message>
<message>
<source>the screen says “{text}”</source>
<translation>屏幕显示“{text}”</translation>
</message>
<message>
<source>the screen shows something else</source>
<translation>屏幕显示了其他内容</translation>
</message>
<message>
<source>the sub-flow {path} is missing</source>
<translation>找不到子流程 {path}</translation>
</message>
<message>
<source>the target</source>
<translation>目标</translation>
</message>
<message>
<source>the target at ({x}, {y})</source>
<translation>位于 ({x}, {y}) 的目标</translation>
</message>
<message>
<source>the target is covered by something else</source>
<translation>目标被其他内容遮挡</translation>
</message>
<message>
<source>the target looked like others on its screen, and pixels cannot tell which one this is</source>
<translation>目标与原屏幕上的其他内容相像，仅凭像素无法分辨</translation>
</message>
<message>
<source>the target's picture is too plain to look for</source>
<translation>目标的图像过于单一，无法查找</translation>
</message>
<message>
<source>the task has no instruction</source>
<translation>任务没有指令</translation>
</message>
<message>
<source>the task has no judge</source>
<translation>任务没有评判方式</translation>
</message>
<message>
<source>the task needs its app's package</source>
<translation>任务需要应用的包名</translation>
</message>
<message>
<source>the typed text {text} is not on the screen</source>
<translation>屏幕上没有已输入的文本{text}</translation>
</message>
<message>
<source>the video stream ended</source>
<translation>视频流已结束</translation>
</message>
<message>
<source>the video stream is damaged</source>
<translation>视频流已损坏</translation>
</message>
<message>
<source>the whole file</source>
<translation>整个文件</translation>
</message>
<message>
<source>the {kind}</source>
<comment>a class of element</comment>
<translation>元素（{kind}）</translation>
</message>
<message>
<source>these rules are for a newer Tapdeck</source>
<translation>这些规则需要更新版本的 Tapdeck</translation>
</message>
<message>
<source>this agrees to {question}, which looks like {kind}.</source>
<translation>此操作表示同意{question}，可能涉及{kind}。</translation>
</message>
<message>
<source>this answers {question}, and the rules do not know its words.</source>
<translation>这是在回答{question}，而规则不认识它的文字。</translation>
</message>
<message>
<source>this condition is always true</source>
<translation>此条件总是为真</translation>
</message>
<message>
<source>this is a pipe or a device, not a file</source>
<translation>这是管道或设备，不是文件</translation>
</message>
<message>
<source>this is another app, {app}</source>
<translation>这是另一个应用（{app}）</translation>
</message>
<message>
<source>this is another screen</source>
<translation>这是另一个屏幕</translation>
</message>
<message>
<source>this is not a command</source>
<translation>这不是命令</translation>
</message>
<message>
<source>this is not a list of tasks</source>
<translation>这不是任务列表</translation>
</message>
<message>
<source>this is not a task</source>
<translation>这不是任务</translation>
</message>
<message>
<source>this is not valid CSV ({detail})</source>
<translation>这不是有效的 CSV（{detail}）</translation>
</message>
<message>
<source>this is not valid CSV ({error})</source>
<translation>这不是有效的 CSV（{error}）</translation>
</message>
<message>
<source>this is not valid YAML ({detail})</source>
<translation>不是有效的 YAML（{detail}）</translation>
</message>
<message>
<source>this repeat would never end</source>
<translation>这个 repeat 永远不会结束</translation>
</message>
<message>
<source>this types the secret {secret} into {field} in {app}.</source>
<translation>此操作会把机密 {secret} 输入到 {app} 的{field}中。</translation>
</message>
<message>
<source>this types {secret} into the password field {field} in {app}.</source>
<translation>此操作会把 {secret} 输入到 {app} 的密码框{field}中。</translation>
</message>
<message>
<source>to needs a POINT to start from</source>
<translation>to 需要一个 POINT 作为起点</translation>
</message>
<message>
<source>to x</source>
<translation>终点 x</translation>
</message>
<message>
<source>tokens in</source>
<comment>audit figure</comment>
<translation>输入 Token</translation>
</message>
<message>
<source>tokens out</source>
<comment>audit figure</comment>
<translation>输出 Token</translation>
</message>
<message>
<source>top centre</source>
<translation>上方居中</translation>
</message>
<message>
<source>top left</source>
<translation>左上</translation>
</message>
<message>
<source>top right</source>
<translation>右上</translation>
</message>
<message>
<source>tree requests</source>
<comment>audit figure</comment>
<translation>界面树请求</translation>
</message>
<message>
<source>two actions in a row have failed</source>
<translation>连续两次操作失败</translation>
</message>
<message>
<source>two elements fit about equally</source>
<translation>有两个元素的匹配程度相近</translation>
</message>
<message>
<source>two places look about equally like the target</source>
<translation>有两处与目标的相像程度相近</translation>
</message>
<message>
<source>two points</source>
<translation>两个坐标点</translation>
</message>
<message>
<source>uiautomator2 failed ({problem}), so the UI tree is slow to read and toasts are not seen.</source>
<translation>uiautomator2 出错（{problem}），因此读取界面树较慢，也看不到 Toast 消息。</translation>
</message>
<message>
<source>uiautomator2's server had only just started again.</source>
<translation>uiautomator2 服务刚刚重新启动。</translation>
</message>
<message>
<source>uiautomator2's server is allowed on {name}, because TAPDECK_TREE_SERVER says so.</source>
<translation>根据 TAPDECK_TREE_SERVER 的设置，允许在 {name} 上运行 uiautomator2 服务。</translation>
</message>
<message>
<source>uiautomator2's server is allowed on {name}, because it is an emulator.</source>
<translation>{name} 是模拟器，因此允许运行 uiautomator2 服务。</translation>
</message>
<message>
<source>uiautomator2's server is allowed on {name}.</source>
<translation>已允许在 {name} 上运行 uiautomator2 服务。</translation>
</message>
<message>
<source>uiautomator2's server is denied on {name}, because TAPDECK_TREE_SERVER says so.</source>
<translation>根据 TAPDECK_TREE_SERVER 的设置，禁止在 {name} 上运行 uiautomator2 服务。</translation>
</message>
<message>
<source>uiautomator2's server is not allowed on {name}.</source>
<translation>未允许在 {name} 上运行 uiautomator2 服务。</translation>
</message>
<message>
<source>unattended</source>
<comment>end reason</comment>
<translation>无人批准</translation>
</message>
<message>
<source>unauthorised</source>
<comment>phone's state</comment>
<translation>未授权</translation>
</message>
<message>
<source>uncertain</source>
<comment>progress</comment>
<translation>不确定</translation>
</message>
<message>
<source>unchecked</source>
<comment>claim of done</comment>
<translation>未核实</translation>
</message>
<message>
<source>unconfirmed</source>
<comment>claim of done</comment>
<translation>未证实</translation>
</message>
<message>
<source>unknown</source>
<comment>number</comment>
<translation>未知</translation>
</message>
<message>
<source>unreadable</source>
<comment>end reason</comment>
<translation>回复无法解析</translation>
</message>
<message>
<source>unsaved</source>
<translation>未保存</translation>
</message>
<message>
<source>variable</source>
<comment>end reason</comment>
<translation>变量无效</translation>
</message>
<message>
<source>was: {action}</source>
<translation>原为：{action}</translation>
</message>
<message>
<source>what answers there is not adb</source>
<translation>作出响应的不是 adb</translation>
</message>
<message>
<source>withheld its reply ({reason})</source>
<translation>拦截了回复（{reason}）</translation>
</message>
<message>
<source>xywh, xyxy or fractions. By default it is found from the samples</source>
<translation>xywh、xyxy 或 fractions。默认根据样本判断</translation>
</message>
<message>
<source>{action} failed. {note}</source>
<translation>操作失败：{action}。{note}</translation>
</message>
<message>
<source>{action} has been done twice here, and changed nothing</source>
<translation>已在此处执行两次「{action}」，没有任何变化</translation>
</message>
<message>
<source>{action} keeps coming round, with the same steps between</source>
<translation>「{action}」反复出现，中间的步骤也相同</translation>
</message>
<message>
<source>{action} · drag the ends</source>
<translation>{action} · 可拖动两端</translation>
</message>
<message>
<source>{action} · drag to move</source>
<translation>{action} · 拖动以移动</translation>
</message>
<message>
<source>{actual} is new</source>
<translation>新出现了{actual}</translation>
</message>
<message>
<source>{agent} failed: {error}</source>
<translation>{agent} 出错：{error}</translation>
</message>
<message>
<source>{agent}, outside the gate</source>
<translation>{agent}，不经审核</translation>
</message>
<message>
<source>{answered}, but missed the {name} icon: {action}. It may not be able to aim taps.</source>
<translation>{answered}，但没有点中 {name} 图标：{action}。它可能无法准确定位点击。</translation>
</message>
<message>
<source>{answered}, but {problem}. Check the dialect.</source>
<translation>{answered}，但{problem}。请检查方言。</translation>
</message>
<message>
<source>{answered}: {action}.</source>
<translation>{answered}：{action}。</translation>
</message>
<message>
<source>{app} did not come to the front. Open it once by hand, and answer whatever it asks.</source>
<translation>{app} 没有进入前台。请手动打开一次，并回应它的提示。</translation>
</message>
<message>
<source>{app} has no UI tree. Choose a model to find its controls.</source>
<translation>{app} 没有界面树。请选择一个模型来查找其控件。</translation>
</message>
<message>
<source>{app} is in front</source>
<translation>{app} 位于前台</translation>
</message>
<message>
<source>{app} is not an app's package. Give one such as com.example.app.</source>
<translation>{app} 不是应用的包名。请填写类似 com.example.app 的包名。</translation>
</message>
<message>
<source>{app} is not installed. Drop its APK on the live phone, or pass --install APK.</source>
<translation>未安装 {app}。请将其 APK 拖到实时画面上，或传入 --install APK。</translation>
</message>
<message>
<source>{app} is not on this phone. Install AppSim's APK on a phone or an emulator.</source>
<translation>这部手机上没有 {app}。请在手机或模拟器上安装 AppSim 的 APK。</translation>
</message>
<message>
<source>{app} is on the list of apps that need a person.</source>
<translation>{app} 在需要人工确认的应用列表中。</translation>
</message>
<message>
<source>{app} is still starting</source>
<translation>{app} 仍在启动</translation>
</message>
<message>
<source>{app} shows nothing of itself in the UI tree</source>
<translation>{app} 在界面树中没有任何内容</translation>
</message>
<message>
<source>{axis} is {value:g}, which looks like a fraction of the screen; use 0 to {most}</source>
<translation>{axis} 为 {value:g}，看起来是屏幕比例；请使用 0 到 {most}</translation>
</message>
<message>
<source>{axis} must be a number from 0 to {most}, not {value:g}</source>
<translation>{axis} 必须是 0 到 {most} 之间的数字，而不是 {value:g}</translation>
</message>
<message>
<source>{cause}. {advice}</source>
<translation>{cause}。{advice}</translation>
</message>
<message>
<source>{change}; now it is {name}</source>
<translation>{change}，现在是{name}</translation>
</message>
<message>
<source>{clause}.</source>
<translation>{clause}。</translation>
</message>
<message>
<source>{client} · step {number}</source>
<translation>{client} · 第 {number} 步</translation>
</message>
<message>
<source>{command} when {condition}</source>
<translation>{command}（条件：{condition}）</translation>
</message>
<message>
<source>{command} while {condition}</source>
<translation>{command}（循环条件：{condition}）</translation>
</message>
<message>
<source>{command} {times} times</source>
<translation>{command}，共 {times} 次</translation>
</message>
<message>
<source>{count} elements match {name}. Which number?</source>
<translation>有 {count} 个元素与{name}匹配。选第几个？</translation>
</message>
<message>
<source>{count} elements match; the first is taken.</source>
<translation>有 {count} 个元素匹配，已取第一个。</translation>
</message>
<message>
<source>{count} of {total} replies gave no point ({problem}). Check the dialect.</source>
<translation>{total} 条回复中有 {count} 条没有给出坐标（{problem}）。请检查方言。</translation>
</message>
<message>
<source>{difference} Performed: {performed}. Proposed: {proposed}.</source>
<translation>{difference}实际执行：{performed}。提议：{proposed}。</translation>
</message>
<message>
<source>{done} of {planned} done</source>
<translation>已完成 {done}/{planned}</translation>
</message>
<message>
<source>{done} of {total} done</source>
<translation>已完成 {done}/{total}</translation>
</message>
<message>
<source>{element} (checked)</source>
<translation>{element}（已勾选）</translation>
</message>
<message>
<source>{element} (enabled)</source>
<translation>{element}（已启用）</translation>
</message>
<message>
<source>{element} (focused)</source>
<translation>{element}（有焦点）</translation>
</message>
<message>
<source>{element} (not checked)</source>
<translation>{element}（未勾选）</translation>
</message>
<message>
<source>{element} (not enabled)</source>
<translation>{element}（未启用）</translation>
</message>
<message>
<source>{element} (not focused)</source>
<translation>{element}（无焦点）</translation>
</message>
<message>
<source>{element} (not selected)</source>
<translation>{element}（未选中）</translation>
</message>
<message>
<source>{element} (selected)</source>
<translation>{element}（已选中）</translation>
</message>
<message>
<source>{element} above {other}</source>
<translation>{other}上方的{element}</translation>
</message>
<message>
<source>{element} at index {index}</source>
<translation>{element}（索引 {index}）</translation>
</message>
<message>
<source>{element} below {other}</source>
<translation>{other}下方的{element}</translation>
</message>
<message>
<source>{element} holding {other}</source>
<translation>包含{other}的{element}</translation>
</message>
<message>
<source>{element} inside {other}</source>
<translation>{other}内的{element}</translation>
</message>
<message>
<source>{element} is in {count} places in the picture, which does not say which is the control. Add index, below or above.</source>
<translation>{element} 在画面中出现了 {count} 处，无法判断哪一处是控件。请添加 index、below 或 above。</translation>
</message>
<message>
<source>{element} is not visible</source>
<translation>{element}不可见</translation>
</message>
<message>
<source>{element} is visible</source>
<translation>{element}可见</translation>
</message>
<message>
<source>{element} left of {other}</source>
<translation>{other}左侧的{element}</translation>
</message>
<message>
<source>{element} right of {other}</source>
<translation>{other}右侧的{element}</translation>
</message>
<message>
<source>{entered} and read back.</source>
<translation>{entered}，并已回读。</translation>
</message>
<message>
<source>{entered}, and read back by sight.</source>
<translation>{entered}，并已从画面读回。</translation>
</message>
<message>
<source>{entered}, but a key was lost or came late, and the field now holds {text}. Clear the field before you type again.</source>
<translation>{entered}，但有一个按键丢失或迟到，输入框现在是{text}。请先清空输入框再重新输入。</translation>
</message>
<message>
<source>{entered}, but nothing on the screen shows it. It was not sent again, since the app may have taken it. Check the field on the phone.</source>
<translation>{entered}，但屏幕上没有任何显示。应用可能已经收到，因此没有再次发送。请在手机上检查输入框。</translation>
</message>
<message>
<source>{entered}, but the field holds {text}. Characters were lost, repeated or rewritten on the way. Switch the phone to a plain English keyboard, or type it on the phone.</source>
<translation>{entered}，但输入框中是{text}。有字符在途中丢失、重复或被改写。请把手机切换到普通英文键盘，或直接在手机上输入。</translation>
</message>
<message>
<source>{entered}; its length was read back.</source>
<translation>{entered}，已回读长度。</translation>
</message>
<message>
<source>{entered}; not read back.</source>
<translation>{entered}，未回读。</translation>
</message>
<message>
<source>{entered}; the app changed it, and the field holds {text}.</source>
<translation>{entered}；应用改动了内容，输入框中现在是{text}。</translation>
</message>
<message>
<source>{error} Install scrcpy, or save {name} as {path}.</source>
<translation>{error}请安装 scrcpy，或将 {name} 保存为 {path}。</translation>
</message>
<message>
<source>{expected} is gone</source>
<translation>{expected}不见了</translation>
</message>
<message>
<source>{expected} is now {actual}</source>
<translation>{expected}变成了{actual}</translation>
</message>
<message>
<source>{fault}.</source>
<translation>{fault}。</translation>
</message>
<message>
<source>{field} is needed</source>
<translation>“{field}”不能为空</translation>
</message>
<message>
<source>{field} is not a setting; check its spelling</source>
<translation>“{field}”不是设置项，请检查拼写</translation>
</message>
<message>
<source>{field} is taken by a built-in agent; choose another</source>
<translation>“{field}”已被内置智能体占用，请换一个</translation>
</message>
<message>
<source>{field} must be an address such as https://api.openai.com/v1</source>
<translation>“{field}”必须是形如 https://api.openai.com/v1 的地址</translation>
</message>
<message>
<source>{field} must be none, or an address such as http://127.0.0.1:7890</source>
<translation>“{field}”必须是 none，或形如 http://127.0.0.1:7890 的地址</translation>
</message>
<message>
<source>{field} must be one of {choices}</source>
<translation>“{field}”必须是以下之一：{choices}</translation>
</message>
<message>
<source>{field} must be the name of an environment variable, not the key itself</source>
<translation>“{field}”必须是环境变量的名称，而不是密钥本身</translation>
</message>
<message>
<source>{field} must hold no password or key, because addresses are saved and logged</source>
<translation>{field}不能包含密码或密钥，因为地址会被保存并写入日志</translation>
</message>
<message>
<source>{field} must hold no password, because it is saved; put such a proxy in HTTPS_PROXY</source>
<translation>“{field}”会被保存，因此不能包含密码；带密码的代理请写入 HTTPS_PROXY</translation>
</message>
<message>
<source>{field} must not set model or messages</source>
<translation>“{field}”不能设置 model 或 messages</translation>
</message>
<message>
<source>{field} should be 0, or {least} or more</source>
<translation>{field}应为 0，或不小于 {least}</translation>
</message>
<message>
<source>{field} should be a valid boolean</source>
<translation>“{field}”应为布尔值</translation>
</message>
<message>
<source>{field} should be a valid boolean, unable to interpret input</source>
<translation>“{field}”应为布尔值，无法识别所填内容</translation>
</message>
<message>
<source>{field} should be a valid integer</source>
<translation>“{field}”应为整数</translation>
</message>
<message>
<source>{field} should be a valid integer, got a number with a fractional part</source>
<translation>“{field}”应为整数，不能带小数</translation>
</message>
<message>
<source>{field} should be a valid integer, unable to parse string as an integer</source>
<translation>“{field}”应为整数，无法将所填文本解析为整数</translation>
</message>
<message>
<source>{field} should be a valid list</source>
<translation>“{field}”应为列表</translation>
</message>
<message>
<source>{field} should be a valid number</source>
<translation>“{field}”应为数字</translation>
</message>
<message>
<source>{field} should be a valid number, unable to parse string as a number</source>
<translation>“{field}”应为数字，无法将所填文本解析为数字</translation>
</message>
<message>
<source>{field} should be a valid string</source>
<translation>“{field}”应为字符串</translation>
</message>
<message>
<source>{field} should be an object in braces</source>
<translation>“{field}”应为用花括号括起的对象</translation>
</message>
<message>
<source>{field} should be greater than or equal to {ge:.12g}</source>
<translation>“{field}”应大于或等于 {ge:.12g}</translation>
</message>
<message>
<source>{field} should be greater than {gt:.12g}</source>
<translation>“{field}”应大于 {gt:.12g}</translation>
</message>
<message>
<source>{field} should be less than or equal to {le:.12g}</source>
<translation>“{field}”应小于或等于 {le:.12g}</translation>
</message>
<message>
<source>{field} should be {choices} or {last}</source>
<translation>“{field}”应为 {choices} 或 {last}</translation>
</message>
<message>
<source>{field} should have at most {max_length} characters</source>
<translation>“{field}”最多 {max_length} 个字符</translation>
</message>
<message>
<source>{field} two profiles have the same name</source>
<translation>“{field}”中有两个配置同名</translation>
</message>
<message>
<source>{field} {fault}</source>
<translation>“{field}”有误：{fault}</translation>
</message>
<message>
<source>{first} and {second}</source>
<translation>{first} 和 {second}</translation>
</message>
<message>
<source>{fix} If it does not ask, revoke the USB debugging authorisations in its developer options.</source>
<translation>{fix}如果没有弹出询问，请在“开发者选项”中点击“撤消 USB 调试授权”。</translation>
</message>
<message>
<source>{folder} has no picture {name}. Add it, or choose another folder.</source>
<translation>{folder} 中没有图片 {name}。请添加，或选择其他文件夹。</translation>
</message>
<message>
<source>{folder} has no {state}.png or {state}.jpg. Add the picture.</source>
<translation>{folder} 中没有 {state}.png 或 {state}.jpg。请添加图片。</translation>
</message>
<message>
<source>{function} needs an action</source>
<translation>{function} 需要 action</translation>
</message>
<message>
<source>{function}(...) needs an action</source>
<translation>{function}(...) 需要 action</translation>
</message>
<message>
<source>{guess} It needs a person, because {risk}</source>
<translation>{guess}需要人工确认，因为{risk}</translation>
</message>
<message>
<source>{guess} Pass --heal to use it, or accept it with `tapdeck repair {id}`.</source>
<translation>{guess}传入 --heal 即可使用，或用 `tapdeck repair {id}` 接受。</translation>
</message>
<message>
<source>{hit} of {n} milestones.</source>
<translation>{n} 个里程碑中达成 {hit} 个。</translation>
</message>
<message>
<source>{improved} improved and {regressed} regressed. The exact paired test gives p = {p:.3g}.</source>
<translation>{improved} 个改善，{regressed} 个退步。精确配对检验的 p = {p:.3g}。</translation>
</message>
<message>
<source>{key} cannot be {value}</source>
<translation>{key} 不能是 {value}</translation>
</message>
<message>
<source>{key} cannot hold a variable</source>
<translation>{key} 不能包含变量</translation>
</message>
<message>
<source>{key} cannot take this value</source>
<translation>{key} 不能使用此值</translation>
</message>
<message>
<source>{key} has no value</source>
<translation>{key} 没有值</translation>
</message>
<message>
<source>{key} holds a control character</source>
<translation>{key} 含有控制字符</translation>
</message>
<message>
<source>{key} holds half of a character</source>
<translation>{key} 含有不完整的字符</translation>
</message>
<message>
<source>{key} is given twice</source>
<translation>{key} 出现了两次</translation>
</message>
<message>
<source>{key} is ignored</source>
<translation>{key} 会被忽略</translation>
</message>
<message>
<source>{key} is not a task's key</source>
<translation>{key} 不是任务的键</translation>
</message>
<message>
<source>{key} is not written as a list</source>
<translation>{key} 没有写成列表</translation>
</message>
<message>
<source>{key} must be a list of arguments, since no shell reads it</source>
<translation>{key} 不经过 shell，必须是参数列表</translation>
</message>
<message>
<source>{key} must be a single value</source>
<translation>{key} 必须是单个值</translation>
</message>
<message>
<source>{key} must be text</source>
<translation>{key} 必须是文本</translation>
</message>
<message>
<source>{key} must hold names with values</source>
<translation>{key} 必须包含名称及其值</translation>
</message>
<message>
<source>{key} needs {one} or {other}</source>
<translation>{key} 需要 {one} 或 {other}</translation>
</message>
<message>
<source>{key} needs {wanted}</source>
<translation>{key} 需要 {wanted}</translation>
</message>
<message>
<source>{key} stands level with {name}</source>
<translation>{key} 与 {name} 处于同一层级</translation>
</message>
<message>
<source>{kind} is not an action; the kinds are {kinds}</source>
<translation>{kind} 不是操作；可用的类型有 {kinds}</translation>
</message>
<message>
<source>{kind} needs both x and y</source>
<translation>{kind} 需要同时提供 x 和 y</translation>
</message>
<message>
<source>{kind} needs {field}</source>
<translation>{kind} 需要 {field}</translation>
</message>
<message>
<source>{message} Put the phone on the screen where the session began.</source>
<translation>{message}请让手机回到会话开始时的屏幕。</translation>
</message>
<message>
<source>{milliseconds:,} ms</source>
<translation>{milliseconds:,} 毫秒</translation>
</message>
<message>
<source>{model} is not among them, and may have been withdrawn.</source>
<translation>其中没有 {model}，它可能已下线。</translation>
</message>
<message>
<source>{name} (row {number})</source>
<translation>{name}（第 {number} 行）</translation>
</message>
<message>
<source>{name} ({details})</source>
<translation>{name}（{details}）</translation>
</message>
<message>
<source>{name} beside {neighbour}, {place}</source>
<translation>{neighbour}旁的{name}，{place}</translation>
</message>
<message>
<source>{name} cannot name a column</source>
<translation>{name} 不能用作列名</translation>
</message>
<message>
<source>{name} cannot start ({error}). Check its path.</source>
<translation>{name} 无法启动（{error}）。请检查它的路径。</translation>
</message>
<message>
<source>{name} confirms something, and the rules do not know what.</source>
<translation>{name}会确认某件事，而规则不知道是什么。</translation>
</message>
<message>
<source>{name} could be any of: {listed}. Use the package's name.</source>
<translation>{name} 可能是以下任一应用：{listed}。请使用包名。</translation>
</message>
<message>
<source>{name} could not be copied to the phone. Free some space on it, and try again.</source>
<translation>无法将 {name} 复制到手机。请释放一些手机空间后重试。</translation>
</message>
<message>
<source>{name} did not end within {seconds:g} s. Find out what it waits for.</source>
<translation>{name} 未在 {seconds:g} 秒内结束。请查明它在等待什么。</translation>
</message>
<message>
<source>{name} does not have the focus</source>
<translation>{name}没有获得焦点</translation>
</message>
<message>
<source>{name} drives the phone itself, so no risk rule or review applies to it.</source>
<translation>{name} 会自行操作手机，风险规则和审核对它都不起作用。</translation>
</message>
<message>
<source>{name} exists. Choose another name.</source>
<translation>{name} 已存在。请换一个名称。</translation>
</message>
<message>
<source>{name} exists. Save again to replace it, or choose another name.</source>
<translation>{name} 已存在。再次保存将替换它，也可以换一个名称。</translation>
</message>
<message>
<source>{name} gave no UI tree.</source>
<translation>{name} 没有返回界面树。</translation>
</message>
<message>
<source>{name} gives a black picture or none. The app in front probably forbids capture.</source>
<translation>{name} 的画面全黑或没有画面。前台应用可能禁止截屏。</translation>
</message>
<message>
<source>{name} gives a picture of its screen.</source>
<translation>可以获取 {name} 的屏幕画面。</translation>
</message>
<message>
<source>{name} gives its UI tree by the stock dump, which is slower and hears no toasts.</source>
<translation>{name} 通过自带的 dump 提供界面树，速度较慢，也无法获知 Toast。</translation>
</message>
<message>
<source>{name} gives its UI tree.</source>
<translation>可以获取 {name} 的界面树。</translation>
</message>
<message>
<source>{name} has appeared there</source>
<translation>该位置出现了{name}</translation>
</message>
<message>
<source>{name} has both file and commands</source>
<translation>{name} 同时含有 file 和 commands</translation>
</message>
<message>
<source>{name} has changed</source>
<translation>{name}已变化</translation>
</message>
<message>
<source>{name} has moved</source>
<translation>{name}已移动</translation>
</message>
<message>
<source>{name} has not allowed this computer.</source>
<translation>{name} 尚未授权这台电脑。</translation>
</message>
<message>
<source>{name} holds half of a character</source>
<translation>{name} 含有不完整的字符</translation>
</message>
<message>
<source>{name} is a button whose words the rules do not know.</source>
<translation>{name}是一个按钮，而规则不认识它的文字。</translation>
</message>
<message>
<source>{name} is already off</source>
<translation>{name}已经关闭</translation>
</message>
<message>
<source>{name} is already on</source>
<translation>{name}已经开启</translation>
</message>
<message>
<source>{name} is another kind of control</source>
<translation>{name}是另一类控件</translation>
</message>
<message>
<source>{name} is attached as {serial}.</source>
<translation>{name} 已连接，序列号为 {serial}。</translation>
</message>
<message>
<source>{name} is awake and unlocked.</source>
<translation>{name} 已亮屏并解锁。</translation>
</message>
<message>
<source>{name} is connected. Choose it when this run has ended.</source>
<translation>{name} 已连接。请在本次运行结束后选择它。</translation>
</message>
<message>
<source>{name} is covered by something else</source>
<translation>{name}被其他内容遮挡</translation>
</message>
<message>
<source>{name} is disabled</source>
<translation>{name}已禁用</translation>
</message>
<message>
<source>{name} is enabled</source>
<translation>{name}已启用</translation>
</message>
<message>
<source>{name} is given an empty value, which {path} replaces with its default. Leave {name} out, or take the default away.</source>
<translation>{name} 的值为空，{path} 会用默认值替换它。请去掉 {name}，或删除默认值。</translation>
</message>
<message>
<source>{name} is given twice</source>
<translation>{name} 出现了两次</translation>
</message>
<message>
<source>{name} is given two values. Keep one of them.</source>
<translation>{name} 被给了两个值。请只保留一个。</translation>
</message>
<message>
<source>{name} is larger than {most:,} bytes when unpacked</source>
<translation>{name} 解压后超过 {most:,} 字节</translation>
</message>
<message>
<source>{name} is locked.</source>
<translation>{name} 已锁屏。</translation>
</message>
<message>
<source>{name} is no longer there</source>
<translation>{name}已不在原处</translation>
</message>
<message>
<source>{name} is not attached.</source>
<translation>{name} 未连接。</translation>
</message>
<message>
<source>{name} is not on the screen</source>
<translation>屏幕上没有{name}</translation>
</message>
<message>
<source>{name} is not on the screen yet.</source>
<translation>{name}尚未出现在屏幕上。</translation>
</message>
<message>
<source>{name} is not one of {names}.</source>
<translation>{name}不是 {names} 之一。</translation>
</message>
<message>
<source>{name} is not ready ({status}). {fix}</source>
<translation>{name} 尚未就绪（{status}）。{fix}</translation>
</message>
<message>
<source>{name} is not ready. adb lists it as “{state}”.</source>
<translation>{name} 尚未就绪。adb 显示其状态为“{state}”。</translation>
</message>
<message>
<source>{name} is not supported</source>
<translation>不支持 {name}</translation>
</message>
<message>
<source>{name} is off</source>
<translation>{name} 已关闭</translation>
</message>
<message>
<source>{name} is offline.</source>
<translation>{name} 已离线。</translation>
</message>
<message>
<source>{name} is on</source>
<translation>{name} 已开启</translation>
</message>
<message>
<source>{name} is plugged in with USB debugging on, but adb does not list it.</source>
<translation>{name} 已插入并开启了 USB 调试，但 adb 没有列出它。</translation>
</message>
<message>
<source>{name} is plugged in, but its USB debugging is off.</source>
<translation>{name} 已插入，但未开启 USB 调试。</translation>
</message>
<message>
<source>{name} is ready.</source>
<translation>{name} 已就绪。</translation>
</message>
<message>
<source>{name} is set to off</source>
<translation>{name} 被设为 off</translation>
</message>
<message>
<source>{name} is where there was nothing</source>
<translation>原本空白的位置出现了{name}</translation>
</message>
<message>
<source>{name} is {value}, which looks like a fraction of the screen; use 0 to {most}</source>
<translation>{name} 为 {value}，看起来是屏幕比例；请使用 0 到 {most}</translation>
</message>
<message>
<source>{name} is {value}. Set it to allow or deny, or unset it.</source>
<translation>{name} 的值为 {value}。请设为 allow 或 deny，或取消该变量。</translation>
</message>
<message>
<source>{name} looks like {kind}.</source>
<translation>{name}可能涉及{kind}。</translation>
</message>
<message>
<source>{name} matches {count} elements where there were {before}: at {places}</source>
<translation>{name}匹配到 {count} 个元素，而原来是 {before} 个：位于 {places}</translation>
</message>
<message>
<source>{name} may be left switched. Check it on the phone.</source>
<translation>{name} 可能没有被拨回，请在手机上检查。</translation>
</message>
<message>
<source>{name} may cut the phone off.</source>
<translation>{name} 可能会使手机断开连接。</translation>
</message>
<message>
<source>{name} must be a number from 0 to {most}, not {value}</source>
<translation>{name} 必须是 0 到 {most} 之间的数字，而不是 {value}</translation>
</message>
<message>
<source>{name} must be one of {choices}, not {value}</source>
<translation>{name} 必须是 {choices} 之一，而不是 {value}</translation>
</message>
<message>
<source>{name} must be text in quotes, not {value}</source>
<translation>{name} 必须是带引号的文本，而不是 {value}</translation>
</message>
<message>
<source>{name} must be true or false, not {value}</source>
<translation>{name} 必须是 true 或 false，而不是 {value}</translation>
</message>
<message>
<source>{name} needs a model. Add one in the window, then choose it there or pass --agent PROFILE.</source>
<translation>{name} 需要模型。请在窗口中添加一个，然后在那里选择它，或传入 --agent PROFILE。</translation>
</message>
<message>
<source>{name} no longer has the focus</source>
<translation>{name}已失去焦点</translation>
</message>
<message>
<source>{name} no longer shows whether it is on</source>
<translation>{name}不再显示是否开启</translation>
</message>
<message>
<source>{name} now belongs to {now}, not to {then}</source>
<translation>{name}现在属于{now}，而不是{then}</translation>
</message>
<message>
<source>{name} only warns, as in Maestro</source>
<translation>与 Maestro 一样，{name} 只会发出警告</translation>
</message>
<message>
<source>{name} refuses input from a computer.</source>
<translation>{name} 拒绝来自电脑的输入。</translation>
</message>
<message>
<source>{name} runs Android {release}, and Tapdeck needs Android 11 or later.</source>
<translation>{name} 运行的是 Android {release}，而 Tapdeck 需要 Android 11 或更高版本。</translation>
</message>
<message>
<source>{name} runs Android {release}.</source>
<translation>{name} 运行的是 Android {release}。</translation>
</message>
<message>
<source>{name} runs alone, with no other agent, runtime or memory.</source>
<translation>{name} 只能单独运行，不能搭配其他智能体、运行时或记忆。</translation>
</message>
<message>
<source>{name} runs only in Tapdeck</source>
<translation>{name} 只能在 Tapdeck 中运行</translation>
</message>
<message>
<source>{name} takes input.</source>
<translation>{name} 可以接受输入。</translation>
</message>
<message>
<source>{name} was already there as another control</source>
<translation>{name}原本就存在，是另一个控件</translation>
</message>
<message>
<source>{name} was disabled, and is enabled</source>
<translation>{name}原先不可用，现在可用</translation>
</message>
<message>
<source>{name} was given.</source>
<translation>已提供 {name}。</translation>
</message>
<message>
<source>{name} was left alone, because it is in use.</source>
<translation>{name} 正在使用中，因此未作检查。</translation>
</message>
<message>
<source>{name} was not found on the network. Switch on its “Wireless debugging”.</source>
<translation>在网络中未找到 {name}。请开启其“无线调试”。</translation>
</message>
<message>
<source>{name} was not saved: this computer has no keyring, or it is locked. Set it in the environment.</source>
<translation>{name} 未保存：本机没有密钥环，或密钥环已锁定。请将它设为环境变量。</translation>
</message>
<message>
<source>{name} · simulated</source>
<translation>{name} · 模拟</translation>
</message>
<message>
<source>{name}, rerun of {id}</source>
<translation>{name}（{id} 的重跑）</translation>
</message>
<message>
<source>{name}, simulated</source>
<translation>{name}，模拟</translation>
</message>
<message>
<source>{name}, {place}</source>
<translation>{name}，{place}</translation>
</message>
<message>
<source>{name}: off</source>
<translation>{name}：关</translation>
</message>
<message>
<source>{name}: on</source>
<translation>{name}：开</translation>
</message>
<message>
<source>{name}: {text}</source>
<translation>{name}：{text}</translation>
</message>
<message>
<source>{name}: {value}</source>
<translation>{name}：{value}</translation>
</message>
<message>
<source>{now} does something other than {then}</source>
<translation>{now}的作用与{then}不同</translation>
</message>
<message>
<source>{now} is another item than {then}</source>
<translation>{now}与{then}不是同一项</translation>
</message>
<message>
<source>{number}. {title}, {state}</source>
<translation>{number}. {title}，{state}</translation>
</message>
<message>
<source>{n} case did not pass. It runs again with the same values, unless you give others.</source>
<translation>{n} 个用例未通过。除非你另行指定，否则将用相同的值重新运行。</translation>
</message>
<message>
<source>{n} cases did not pass. They run again with the same values, unless you give others.</source>
<translation>{n} 个用例未通过。除非你另行指定，否则将用相同的值重新运行。</translation>
</message>
<message>
<source>{n} check passed.</source>
<translation>{n} 个检查点通过。</translation>
</message>
<message>
<source>{n} checks passed.</source>
<translation>{n} 个检查点通过。</translation>
</message>
<message>
<source>{n} command</source>
<translation>{n} 条命令</translation>
</message>
<message>
<source>{n} commands</source>
<translation>{n} 条命令</translation>
</message>
<message>
<source>{n} could not run</source>
<translation>{n} 个无法运行</translation>
</message>
<message>
<source>{n} done</source>
<translation>{n} 个已完成</translation>
</message>
<message>
<source>{n} failed</source>
<translation>{n} 个失败</translation>
</message>
<message>
<source>{n} flaky</source>
<translation>{n} 个不稳定</translation>
</message>
<message>
<source>{n} flow is left out: {paths}. {advice}</source>
<translation>有 {n} 个流程未运行：{paths}。{advice}</translation>
</message>
<message>
<source>{n} flows are left out: {paths}. {advice}</source>
<translation>有 {n} 个流程未运行：{paths}。{advice}</translation>
</message>
<message>
<source>{n} healed</source>
<translation>{n} 个已自愈</translation>
</message>
<message>
<source>{n} interrupted</source>
<translation>{n} 个已中断</translation>
</message>
<message>
<source>{n} match</source>
<translation>{n} 个匹配</translation>
</message>
<message>
<source>{n} matches</source>
<translation>{n} 个匹配</translation>
</message>
<message>
<source>{n} model call</source>
<translation>{n} 次模型调用</translation>
</message>
<message>
<source>{n} model calls</source>
<translation>{n} 次模型调用</translation>
</message>
<message>
<source>{n} new target is remembered.</source>
<translation>已记住 {n} 个新目标。</translation>
</message>
<message>
<source>{n} new targets are remembered.</source>
<translation>已记住 {n} 个新目标。</translation>
</message>
<message>
<source>{n} of the pictures that {path} names are not beside it, such as {name}.</source>
<translation>{path} 提到的图片中有 {n} 张不在它旁边，例如 {name}。</translation>
</message>
<message>
<source>{n} optional step failed.</source>
<translation>{n} 个可选步骤失败。</translation>
</message>
<message>
<source>{n} optional steps failed.</source>
<translation>{n} 个可选步骤失败。</translation>
</message>
<message>
<source>{n} passed</source>
<translation>{n} 个通过</translation>
</message>
<message>
<source>{n} picture stays, because another session showed the same screen.</source>
<translation>有 {n} 张截图保留，因为另一个会话出现过相同的画面。</translation>
</message>
<message>
<source>{n} pictures</source>
<translation>{n} 张图片</translation>
</message>
<message>
<source>{n} pictures stay, because other sessions showed the same screens.</source>
<translation>有 {n} 张截图保留，因为其他会话出现过相同的画面。</translation>
</message>
<message>
<source>{n} problem</source>
<translation>{n} 个问题</translation>
</message>
<message>
<source>{n} problems</source>
<translation>{n} 个问题</translation>
</message>
<message>
<source>{n} replay keeps only its result.</source>
<translation>有 {n} 次回放只保留结果。</translation>
</message>
<message>
<source>{n} replays keep only their results.</source>
<translation>有 {n} 次回放只保留结果。</translation>
</message>
<message>
<source>{n} row</source>
<translation>{n} 行</translation>
</message>
<message>
<source>{n} rows</source>
<translation>{n} 行</translation>
</message>
<message>
<source>{n} running</source>
<translation>{n} 个运行中</translation>
</message>
<message>
<source>{n} session</source>
<translation>{n} 个会话</translation>
</message>
<message>
<source>{n} session stays, because it is running or being replayed.</source>
<translation>有 {n} 个会话正在运行或回放，未被删除。</translation>
</message>
<message>
<source>{n} session will be deleted.</source>
<translation>将删除 {n} 个会话。</translation>
</message>
<message>
<source>{n} sessions</source>
<translation>{n} 个会话</translation>
</message>
<message>
<source>{n} sessions stay, because they are running or being replayed.</source>
<translation>有 {n} 个会话正在运行或回放，未被删除。</translation>
</message>
<message>
<source>{n} sessions will be deleted.</source>
<translation>将删除 {n} 个会话。</translation>
</message>
<message>
<source>{n} step</source>
<translation>{n} 个步骤</translation>
</message>
<message>
<source>{n} step came from memory.</source>
<translation>{n} 步来自记忆。</translation>
</message>
<message>
<source>{n} step could not be verified.</source>
<translation>{n} 个步骤无法验证。</translation>
</message>
<message>
<source>{n} step from memory</source>
<translation>{n} 步来自记忆</translation>
</message>
<message>
<source>{n} step had an altered result.</source>
<translation>{n} 个步骤的结果有改动。</translation>
</message>
<message>
<source>{n} step was repeated.</source>
<translation>已重复 {n} 个步骤。</translation>
</message>
<message>
<source>{n} steps</source>
<translation>{n} 个步骤</translation>
</message>
<message>
<source>{n} steps came from memory.</source>
<translation>{n} 步来自记忆。</translation>
</message>
<message>
<source>{n} steps could not be verified.</source>
<translation>{n} 个步骤无法验证。</translation>
</message>
<message>
<source>{n} steps from memory</source>
<translation>{n} 步来自记忆</translation>
</message>
<message>
<source>{n} steps had an altered result.</source>
<translation>{n} 个步骤的结果有改动。</translation>
</message>
<message>
<source>{n} steps were repeated.</source>
<translation>已重复 {n} 个步骤。</translation>
</message>
<message>
<source>{n} stopped</source>
<translation>{n} 个已停止</translation>
</message>
<message>
<source>{n} target had changed; the run did not edit the file.</source>
<translation>{n} 个目标已变化；本次运行未改动文件。</translation>
</message>
<message>
<source>{n} targets had changed; the run did not edit the file.</source>
<translation>{n} 个目标已变化；本次运行未改动文件。</translation>
</message>
<message>
<source>{n} value differs from the recording.</source>
<translation>{n} 个值与录制时不同。</translation>
</message>
<message>
<source>{n} values differ from the recording.</source>
<translation>{n} 个值与录制时不同。</translation>
</message>
<message>
<source>{n} wait for you</source>
<translation>{n} 部等你处理</translation>
</message>
<message>
<source>{n} waits for you</source>
<translation>{n} 部等你处理</translation>
</message>
<message>
<source>{one} and {other}</source>
<comment>conditions</comment>
<translation>{one}且{other}</translation>
</message>
<message>
<source>{one} and {other} disagree; give only one</source>
<translation>{one} 与 {other} 不一致；请只给出一个</translation>
</message>
<message>
<source>{package} did not come to the front: {front} is there. Open it on the phone to see why.</source>
<translation>{package} 没有来到前台，前台是 {front}。请在手机上打开它查看原因。</translation>
</message>
<message>
<source>{package} is not a package's name. Use one such as com.example.app.</source>
<translation>{package} 不是有效的包名。请使用 com.example.app 这样的形式。</translation>
</message>
<message>
<source>{package} is not installed, so it cannot be cleared. Install it first.</source>
<translation>{package} 未安装，无法清除其数据。请先安装。</translation>
</message>
<message>
<source>{package} is still starting, and has shown no window of its own. Open it on the phone to see why.</source>
<translation>{package} 仍在启动，还没有显示自己的窗口。请在手机上打开它查看原因。</translation>
</message>
<message>
<source>{passed} of {total} passed. The 95% interval is {low:.1%} to {high:.1%}.</source>
<translation>通过 {passed}/{total}。95% 置信区间为 {low:.1%} 至 {high:.1%}。</translation>
</message>
<message>
<source>{passed} of {total} tasks passed. The Benchmarks view has each result.</source>
<translation>{total} 个任务中有 {passed} 个通过。各项结果见“基准测试”视图。</translation>
</message>
<message>
<source>{path} asked about logged sessions. Give those sessions instead.</source>
<translation>{path} 是针对已记录会话的运行。请改为提供那些会话。</translation>
</message>
<message>
<source>{path} cannot be a case. Give a name that ends in .yaml, other than config.yaml.</source>
<translation>{path} 不能作为用例。请使用以 .yaml 结尾且不是 config.yaml 的名称。</translation>
</message>
<message>
<source>{path} cannot be imported: {cause}. Ask for it to be exported again.</source>
<translation>无法导入 {path}：{cause}。请让对方重新导出。</translation>
</message>
<message>
<source>{path} cannot be loaded: {error}. Correct it, or name a Python that has its packages in the Python field or with --python.</source>
<translation>无法加载 {path}：{error}。请修正它，或在“Python”一栏或用 --python 指定装有其依赖包的 Python。</translation>
</message>
<message>
<source>{path} cannot be moved to the trash, so it is still there. Delete it yourself.</source>
<translation>无法将 {path} 移入回收站，因此它仍在原处。请自行删除。</translation>
</message>
<message>
<source>{path} cannot be read ({cause}). Check its permissions.</source>
<translation>无法读取 {path}（{cause}）。请检查其权限。</translation>
</message>
<message>
<source>{path} cannot be read as a picture ({error}). Replace it.</source>
<translation>{path} 无法作为图片读取（{error}）。请替换它。</translation>
</message>
<message>
<source>{path} cannot fill in the system prompt of {config} ({detail}). Name a config that was written for it in the Config field or with --config.</source>
<translation>{path} 无法填充 {config} 中的系统提示词（{detail}）。请在“配置文件”一栏或用 --config 指定为它编写的配置文件。</translation>
</message>
<message>
<source>{path} defines no agent. It needs a class with propose, act or agent_step.</source>
<translation>{path} 没有定义智能体。它需要一个带有 propose、act 或 agent_step 的类。</translation>
</message>
<message>
<source>{path} defines several agents: {detail}. Call the one to run Agent.</source>
<translation>{path} 定义了多个智能体：{detail}。请将要运行的那个命名为 Agent。</translation>
</message>
<message>
<source>{path} does not have the SHA-256 of an official scrcpy server that Tapdeck speaks ({versions}). Pick {name}, from {site}.</source>
<translation>{path} 的 SHA-256 与 Tapdeck 支持的官方 scrcpy 服务端（{versions}）都不符。请选择从 {site} 下载的 {name}。</translation>
</message>
<message>
<source>{path} exists already. Delete it, or choose another folder.</source>
<translation>{path} 已存在。请删除它，或选择其他文件夹。</translation>
</message>
<message>
<source>{path} exists, and a frozen list is never replaced. Give a new name.</source>
<translation>{path} 已存在，而冻结列表不会被覆盖。请换一个名称。</translation>
</message>
<message>
<source>{path} exists. Choose another name, or pass --force to replace it.</source>
<translation>{path} 已存在。请换一个名称，或传入 --force 以替换。</translation>
</message>
<message>
<source>{path} had been changed by hand. That version is now {copy}.</source>
<translation>{path} 曾被手动修改。该版本现保存为 {copy}。</translation>
</message>
<message>
<source>{path} has a missing or unexpected field ({error}). {fix}</source>
<translation>{path} 缺少字段或含有异常字段（{error}）。{fix}</translation>
</message>
<message>
<source>{path} has changed at line {line} since that run. Replay the case again.</source>
<translation>{path} 的第 {line} 行在那次运行后已被修改。请重新回放用例。</translation>
</message>
<message>
<source>{path} has no agent called {name}. Choose from {names}.</source>
<translation>{path} 中没有名为 {name} 的智能体。请从以下选择：{names}。</translation>
</message>
<message>
<source>{path} has no app called “{name}”. Choose from {names}.</source>
<translation>{path} 中没有名为“{name}”的应用。请从 {names} 中选择。</translation>
</message>
<message>
<source>{path} has no instruction under case_overview. Add one.</source>
<translation>{path} 的 case_overview 下没有 instruction。请添加。</translation>
</message>
<message>
<source>{path} has no row {number}.</source>
<translation>{path} 没有第 {number} 行。</translation>
</message>
<message>
<source>{path} has no screen {name}. Give one of its file names as the root.</source>
<translation>{path} 中没有屏幕 {name}。请用其中的一个文件名作为起始屏幕。</translation>
</message>
<message>
<source>{path} has no section called agent. Add it.</source>
<translation>{path} 没有名为 agent 的部分。请添加。</translation>
</message>
<message>
<source>{path} has no src/appsim/tasks. Give the top folder of AppSim's checkout.</source>
<translation>{path} 中没有 src/appsim/tasks。请指定 AppSim 代码仓库的顶层文件夹。</translation>
</message>
<message>
<source>{path} has no tasks. Mark a milestone in Graphs, or with `tapdeck graph mark`.</source>
<translation>{path} 中没有任务。请在“屏幕图”中或用 `tapdeck graph mark` 标记一个里程碑。</translation>
</message>
<message>
<source>{path} has task {id} twice. Give each its own task_id.</source>
<translation>{path} 中任务 {id} 出现了两次。请为每个任务使用不同的 task_id。</translation>
</message>
<message>
<source>{path} has the part {name}, which this dialect lacks. Its parts are {names}.</source>
<translation>{path} 含有{name}部分，但这个方言没有它。可用的部分是 {names}。</translation>
</message>
<message>
<source>{path} has this repair already. There is nothing more to do.</source>
<translation>{path} 已包含此修复，无需再做什么。</translation>
</message>
<message>
<source>{path} has {n} unknown or incomplete actions, which are left out: {actions}</source>
<translation>{path} 中有 {n} 个未知或不完整的操作，已略去：{actions}</translation>
</message>
<message>
<source>{path} holds another tool's graph. Give that as a source, and build in a new folder.</source>
<translation>{path} 中是其他工具的图。请把它作为来源，并在新文件夹中生成。</translation>
</message>
<message>
<source>{path} holds no benchmark run. Give a folder with a run.json.</source>
<translation>{path} 中没有基准测试的运行记录。请选择含有 run.json 的文件夹。</translation>
</message>
<message>
<source>{path} holds no graph of Tapdeck's. Make one with `tapdeck graph build`.</source>
<translation>{path} 中没有 Tapdeck 的图。请用 `tapdeck graph build` 生成。</translation>
</message>
<message>
<source>{path} holds no ref.json. Give the folder of the contest's cases.</source>
<translation>{path} 中没有 ref.json。请选择比赛用例所在的文件夹。</translation>
</message>
<message>
<source>{path} holds no run. {fix}</source>
<translation>{path} 中没有运行记录。{fix}</translation>
</message>
<message>
<source>{path} holds no sample. Give a .json or .jsonl file of them.</source>
<translation>{path} 中没有样本。请提供包含样本的 .json 或 .jsonl 文件。</translation>
</message>
<message>
<source>{path} holds no trajectory or graph. For bare screenshots, run `tapdeck graph infer` first.</source>
<translation>{path} 中没有轨迹或图。如果只有截图，请先运行 `tapdeck graph infer`。</translation>
</message>
<message>
<source>{path} holds the dialect's words. Change them there.</source>
<translation>{path} 中是该方言的提示词，请在那里修改。</translation>
</message>
<message>
<source>{path} is a bundle, not one APK. Make a universal APK from it with bundletool.</source>
<translation>{path} 是应用合集（bundle），不是单个 APK。请用 bundletool 将其生成通用 APK。</translation>
</message>
<message>
<source>{path} is a folder. Give a file's name.</source>
<translation>{path} 是文件夹。请提供文件名。</translation>
</message>
<message>
<source>{path} is a spreadsheet. Open it and save it as CSV, then give that file.</source>
<translation>{path} 是电子表格。请打开它并另存为 CSV，再使用该文件。</translation>
</message>
<message>
<source>{path} is being changed. Try again in a moment.</source>
<translation>{path} 正在被修改。请稍后重试。</translation>
</message>
<message>
<source>{path} is damaged ({error}). Restore it, or delete it to run the flow with no healing.</source>
<translation>{path} 已损坏（{error}）。请还原该文件，或将其删除，在不使用自愈的情况下运行流程。</translation>
</message>
<message>
<source>{path} is damaged. Delete it.</source>
<translation>{path} 已损坏。请删除它。</translation>
</message>
<message>
<source>{path} is damaged. Restore it, or use another folder.</source>
<translation>{path} 已损坏。请恢复它，或使用其他文件夹。</translation>
</message>
<message>
<source>{path} is empty or cannot be read. Check the path and its permissions.</source>
<translation>{path} 为空或无法读取。请检查路径和权限。</translation>
</message>
<message>
<source>{path} is empty. {fix}</source>
<translation>{path} 是空文件。{fix}</translation>
</message>
<message>
<source>{path} is from a newer Tapdeck. Update Tapdeck, or set another TAPDECK_HOME.</source>
<translation>{path} 来自更新版本的 Tapdeck。请更新 Tapdeck，或另设 TAPDECK_HOME。</translation>
</message>
<message>
<source>{path} is larger than {most:,} MB</source>
<translation>{path} 超过 {most:,} MB</translation>
</message>
<message>
<source>{path} is neither a trajectory nor a screen graph. Choose another file.</source>
<translation>{path} 既不是轨迹也不是屏幕图。请选择其他文件。</translation>
</message>
<message>
<source>{path} is nested too deeply or holds a number that is too long. {fix}</source>
<translation>{path} 嵌套过深，或含有过长的数字。{fix}</translation>
</message>
<message>
<source>{path} is nested too deeply, or holds too long a number. Correct it.</source>
<translation>{path} 嵌套过深，或含有过长的数字。请改正。</translation>
</message>
<message>
<source>{path} is nested too deeply: more than {most} levels</source>
<translation>{path} 嵌套过深：超过 {most} 层</translation>
</message>
<message>
<source>{path} is no adjacency matrix. Its first row and column must name the same screens.</source>
<translation>{path} 不是邻接矩阵。其首行和首列必须列出相同的屏幕。</translation>
</message>
<message>
<source>{path} is no frozen list. Give one that Tapdeck wrote.</source>
<translation>{path} 不是冻结列表。请提供由 Tapdeck 写出的列表。</translation>
</message>
<message>
<source>{path} is no list of tasks. Give the graph first, and then its tasks.</source>
<translation>{path} 不是任务列表。请先给出屏幕图，再给出它的任务。</translation>
</message>
<message>
<source>{path} is no screen graph. It must map each screen to the screens that follow.</source>
<translation>{path} 不是屏幕图。它应把每个屏幕映射到其后续屏幕。</translation>
</message>
<message>
<source>{path} is no table of pairs. It needs the columns task_id, A_status and B_status.</source>
<translation>{path} 不是配对结果表。它需要 task_id、A_status 和 B_status 三列。</translation>
</message>
<message>
<source>{path} is not Unicode, and was read as {encoding}. If its text looks wrong, save it as UTF-8 in the program that made it.</source>
<translation>{path} 不是 Unicode 文件，已按 {encoding} 读取。如果文字显示不对，请在创建它的程序中将它另存为 UTF-8。</translation>
</message>
<message>
<source>{path} is not YAML with a section called agent. Correct it, or move it away.</source>
<translation>{path} 不是含有 agent 部分的 YAML。请修正或将其移走。</translation>
</message>
<message>
<source>{path} is not a Tapdeck log. Move it away, or set another TAPDECK_HOME.</source>
<translation>{path} 不是 Tapdeck 日志。请将其移走，或另设 TAPDECK_HOME。</translation>
</message>
<message>
<source>{path} is not a picture ({error}). Make it again.</source>
<translation>{path} 不是图片（{error}）。请重新生成。</translation>
</message>
<message>
<source>{path} is not a picture or a video</source>
<translation>{path} 不是图片或视频</translation>
</message>
<message>
<source>{path} is not an APK, or is cut short. Build or download it again.</source>
<translation>{path} 不是 APK，或文件不完整。请重新构建或下载。</translation>
</message>
<message>
<source>{path} is not an APK: it has no {manifest}. Give the .apk file of a build.</source>
<translation>{path} 不是 APK：其中没有 {manifest}。请提供构建出的 .apk 文件。</translation>
</message>
<message>
<source>{path} is not an official scrcpy server. Give its version in SCRCPY_SERVER_VERSION.</source>
<translation>{path} 不是官方的 scrcpy 服务端。请用 SCRCPY_SERVER_VERSION 指明其版本。</translation>
</message>
<message>
<source>{path} is not an ordinary file</source>
<translation>{path} 不是普通文件</translation>
</message>
<message>
<source>{path} is not an ordinary file. Choose a bundle's zip.</source>
<translation>{path} 不是普通文件。请选择证据包的 zip 文件。</translation>
</message>
<message>
<source>{path} is not read, since a run has one config.yaml.</source>
<translation>不会读取 {path}，因为一次运行只使用一个 config.yaml。</translation>
</message>
<message>
<source>{path} is not text, or is damaged</source>
<translation>{path} 不是文本文件，或已损坏</translation>
</message>
<message>
<source>{path} is not the contest's agent_base.py: it defines no {name}. Give the one in the kit's src folder.</source>
<translation>{path} 不是比赛的 agent_base.py：其中没有定义 {name}。请提供工具包 src 文件夹中的那个文件。</translation>
</message>
<message>
<source>{path} is not the name of a YAML file. End it with .yaml.</source>
<translation>{path} 不是 YAML 文件名。请以 .yaml 结尾。</translation>
</message>
<message>
<source>{path} is not the name of a zip file. End it with .zip.</source>
<translation>{path} 不是 zip 文件名。请以 .zip 结尾。</translation>
</message>
<message>
<source>{path} is too long to be a prompt file. Check the path.</source>
<translation>{path} 太长，不像提示词文件。请检查路径。</translation>
</message>
<message>
<source>{path} lacks a comma at the end of line {line}. It is read as if it had one.</source>
<translation>{path} 第 {line} 行末尾缺少逗号，已按补上逗号读取。</translation>
</message>
<message>
<source>{path} leads to state {state}, which has no move. Add it, or correct next.</source>
<translation>{path} 指向的状态 {state} 没有任何操作。请添加该状态，或改正 next。</translation>
</message>
<message>
<source>{path} looks like an input, and would be replaced. Name the output.</source>
<translation>{path} 看起来是输入文件，会被覆盖。请给出输出文件的名字。</translation>
</message>
<message>
<source>{path} must give each part by its name. For the prompt alone, use a .txt file.</source>
<translation>{path} 必须按名称给出各个部分。如果只有提示词，请使用 .txt 文件。</translation>
</message>
<message>
<source>{path} must list tasks with a task_id, a query and milestones. Correct it at {place}.</source>
<translation>{path} 必须列出带有 task_id、query 和里程碑的任务。请在 {place} 处更正。</translation>
</message>
<message>
<source>{path} needs Pillow, which {detail} lacks. Install it, or name another Python in the Python field or with --python.</source>
<translation>{path} 需要 Pillow，但 {detail} 中没有。请安装它，或在“Python”一栏或用 --python 指定另一个 Python。</translation>
</message>
<message>
<source>{path} needs a query.txt that says what the task was. Add it.</source>
<translation>{path} 需要一个说明任务内容的 query.txt。请添加。</translation>
</message>
<message>
<source>{path} needs two or more pictures named Screenshot_step_&lt;n&gt;_raw.png, each with its own n.</source>
<translation>{path} 需要两张或更多名为 Screenshot_step_&lt;n&gt;_raw.png 的图片，且 n 各不相同。</translation>
</message>
<message>
<source>{path} sets {name} itself, which wins over the value given for this run. Write {name}: ${{{name} || "default"}} there.</source>
<translation>{path} 自行设置了 {name}，其优先级高于本次运行给定的值。请在该处写成 {name}: ${{{name} || "default"}}。</translation>
</message>
<message>
<source>{path} was changed by another program meanwhile. Open it again.</source>
<translation>{path} 已被其他程序修改。请重新打开。</translation>
</message>
<message>
<source>{path} was edited after it was frozen. Restore it, or freeze anew.</source>
<translation>{path} 在冻结后被改动过。请还原，或重新冻结。</translation>
</message>
<message>
<source>{path} was edited during the run. Undo that and resume, or start anew.</source>
<translation>{path} 在运行期间被修改。请撤销修改后继续，或重新开始。</translation>
</message>
<message>
<source>{path} was read as {encoding}, and this text cannot be saved in that. Copy your changes, and save the file as UTF-8 in the program that made it.</source>
<translation>{path} 是按 {encoding} 读取的，而这段文字无法用该编码保存。请先复制你的修改，再在创建该文件的程序中将它另存为 UTF-8。</translation>
</message>
<message>
<source>{path} was read in the wrong encoding: in another it says {text}, as the screen does. Save it as UTF-8 in the program that made it.</source>
<translation>{path} 的编码识别有误：换一种编码，它的内容是{text}，与屏幕上一致。请在创建它的程序中将它另存为 UTF-8。</translation>
</message>
<message>
<source>{path} was written by a newer Tapdeck. Update Tapdeck, or set another TAPDECK_HOME.</source>
<translation>{path} 由更新版本的 Tapdeck 写入。请更新 Tapdeck，或另设 TAPDECK_HOME。</translation>
</message>
<message>
<source>{path} was written by a newer Tapdeck. Update Tapdeck.</source>
<translation>{path} 由更新版本的 Tapdeck 写入。请更新 Tapdeck。</translation>
</message>
<message>
<source>{path} wins over the value given for {names}.</source>
<translation>{path} 优先于为 {names} 给出的值。</translation>
</message>
<message>
<source>{path} would replace the companion of {other}. Choose another name.</source>
<translation>{path} 会替换 {other} 的伴随文件。请换一个名称。</translation>
</message>
<message>
<source>{path} would run on Python {detail}. Name 3.10 or later in the Python field or with --python.</source>
<translation>{path} 将在 Python {detail} 下运行。请在“Python”一栏或用 --python 指定 3.10 或更高版本。</translation>
</message>
<message>
<source>{path}, line 1</source>
<translation>{path} 第 1 行</translation>
</message>
<message>
<source>{path}, line {line}</source>
<translation>{path} 第 {line} 行</translation>
</message>
<message>
<source>{path}, line {line}, cannot be read ({error}). Check its quotes and its indentation.</source>
<translation>无法读取 {path} 的第 {line} 行（{error}）。请检查引号和缩进。</translation>
</message>
<message>
<source>{path}, line {line}, is not JSON. If the run was cut off there, remove the line.</source>
<translation>{path} 第 {line} 行不是 JSON。如果运行在此处中断，请删除该行。</translation>
</message>
<message>
<source>{path}, line {line}, is not valid JSON ({error}). Correct it.</source>
<translation>{path} 第 {line} 行不是有效的 JSON（{error}）。请改正。</translation>
</message>
<message>
<source>{path}, line {line}, is not valid JSON: {error}. {fix}</source>
<translation>{path} 第 {line} 行不是有效的 JSON：{error}。{fix}</translation>
</message>
<message>
<source>{path}, line {line}, is not “query:… Step1: ACTION images:…”. Correct it.</source>
<translation>{path} 第 {line} 行不是“query:… Step1: ACTION images:…”的形式。请更正。</translation>
</message>
<message>
<source>{path}, line {line}, names no event. {fix}</source>
<translation>{path} 第 {line} 行没有事件名称。{fix}</translation>
</message>
<message>
<source>{path}, line {line}: {cause}. {suggestion}</source>
<translation>{path} 第 {line} 行：{cause}。{suggestion}</translation>
</message>
<message>
<source>{path}, line {line}: {error}</source>
<translation>{path} 第 {line} 行：{error}</translation>
</message>
<message>
<source>{path}, row {number}: {error}</source>
<translation>{path} 第 {number} 行：{error}</translation>
</message>
<message>
<source>{path}, row {row}, column {column}, is neither 0 nor a list of actions. Correct it.</source>
<translation>{path} 中行 {row}、列 {column} 既不是 0 也不是动作列表。请更正。</translation>
</message>
<message>
<source>{path}, run {number}, is not as MobilePilot writes one ({field}). Correct or remove it.</source>
<translation>{path} 的第 {number} 条运行记录不符合 MobilePilot 的格式（{field}）。请改正或删除。</translation>
</message>
<message>
<source>{path}, sample {id}, is no JSON object. Correct it.</source>
<translation>{path} 的样本 {id} 不是 JSON 对象。请更正。</translation>
</message>
<message>
<source>{path}, sample {id}, needs img_filename, instruction and bbox. Add them.</source>
<translation>{path} 的样本 {id} 需要 img_filename、instruction 和 bbox。请补上。</translation>
</message>
<message>
<source>{path}, sample {id}: bbox is no box on its picture. Correct it.</source>
<translation>{path} 的样本 {id}：bbox 不是其图片上的有效目标框。请改正。</translation>
</message>
<message>
<source>{path}, state {state}: no answer can match {action}. Correct the action or its params.</source>
<translation>{path} 的状态 {state}：没有任何回答能匹配 {action}。请改正该操作或它的 params。</translation>
</message>
<message>
<source>{path}, step {n}, has no usable action, so nothing leads to its result.</source>
<translation>{path} 的第 {n} 步没有可用的动作，因此没有动作通向其结果。</translation>
</message>
<message>
<source>{path}, task {id}, needs a query and a list under milestone. Add them.</source>
<translation>{path} 的任务 {id} 需要 query 和 milestone 列表。请添加。</translation>
</message>
<message>
<source>{path}: flowsOrder begins with {name}, which is not among the flows that run. Use a flow's name, or its file's if it has none.</source>
<translation>{path}：flowsOrder 以 {name} 开头，但它不在要运行的流程之中。请使用流程的名称；没有名称时使用文件名。</translation>
</message>
<message>
<source>{path}: max_steps is no whole number above 0. Correct it.</source>
<translation>{path}：max_steps 不是大于 0 的整数。请改正。</translation>
</message>
<message>
<source>{path}: {detail} has agent_step but no set_task. Add it.</source>
<translation>{path}：{detail} 有 agent_step，但没有 set_task。请添加。</translation>
</message>
<message>
<source>{path}: {fault}. {fix}</source>
<translation>{path}：{fault}。{fix}</translation>
</message>
<message>
<source>{phone} is already live in this window. Bring it to the front.</source>
<translation>{phone} 已在此窗口中打开。请切换到它。</translation>
</message>
<message>
<source>{phone} is busy. Stop its run, or leave it out.</source>
<translation>{phone} 正忙。请停止其运行，或不要选择它。</translation>
</message>
<message>
<source>{phone} is not attached</source>
<translation>{phone} 未连接</translation>
</message>
<message>
<source>{phone} is running a case from here. Stop it first.</source>
<translation>{phone} 正在运行这里的用例。请先停止它。</translation>
</message>
<message>
<source>{place} breaks the schema's {keyword}.</source>
<translation>{place} 不符合 schema 的 {keyword}。</translation>
</message>
<message>
<source>{place}: answer_pattern is too slow. Simplify it.</source>
<translation>{place}：answer_pattern 太慢。请简化它。</translation>
</message>
<message>
<source>{place}: {app} is not on this phone. Install it, or choose another phone.</source>
<translation>{place}：这部手机上没有 {app}。请安装它，或换一部手机。</translation>
</message>
<message>
<source>{place}: {command} failed with exit code {code} ({words}). Run it by itself, and mend it.</source>
<translation>{place}：{command} 失败，退出码为 {code}（{words}）。请单独运行它并修正。</translation>
</message>
<message>
<source>{process} crashed in native code: {signal}</source>
<translation>{process} 在原生代码中崩溃：{signal}</translation>
</message>
<message>
<source>{process} crashed: {error}</source>
<translation>{process} 崩溃：{error}</translation>
</message>
<message>
<source>{process} stopped responding (ANR): {reason}</source>
<translation>{process} 无响应（ANR）：{reason}</translation>
</message>
<message>
<source>{reason}.</source>
<translation>{reason}。</translation>
</message>
<message>
<source>{request} failed ({cause}). Check the request and the server.</source>
<translation>{request} 失败（{cause}）。请检查请求和服务器。</translation>
</message>
<message>
<source>{seconds:.1f} s</source>
<translation>{seconds:.1f} 秒</translation>
</message>
<message>
<source>{seconds} s</source>
<translation>{seconds} 秒</translation>
</message>
<message>
<source>{secret} has no value. {advice}</source>
<translation>{secret} 没有值。{advice}</translation>
</message>
<message>
<source>{secret} was typed on the phone itself or in an earlier run, so its value is not known.</source>
<translation>{secret} 是在手机上或之前的运行中输入的，因此不知道它的值。</translation>
</message>
<message>
<source>{sent} in, {received} out</source>
<translation>输入 {sent}，输出 {received}</translation>
</message>
<message>
<source>{serial} answered, but did not accept this computer. Pair the phone first. Then connect to the port on its “Wireless debugging” page, which is not the pairing port.</source>
<translation>{serial} 有响应，但未接受这台电脑。请先配对手机，再连接其“无线调试”页面上的端口（不是配对端口）。</translation>
</message>
<message>
<source>{serial} is disconnected and forgotten.</source>
<translation>已断开并移除 {serial}。</translation>
</message>
<message>
<source>{serial} is not connected. `tapdeck devices` lists the phones that are.</source>
<translation>{serial} 未连接。`tapdeck devices` 可列出已连接的手机。</translation>
</message>
<message>
<source>{share:.0%} of the picture differs</source>
<translation>画面有 {share:.0%} 不同</translation>
</message>
<message>
<source>{share:.1f}% of the pixels match.</source>
<translation>{share:.1f}% 的像素匹配。</translation>
</message>
<message>
<source>{side} agrees at {n} of {total} steps.</source>
<translation>{side} 在 {total} 步中有 {n} 步一致。</translation>
</message>
<message>
<source>{state} · changed since</source>
<translation>{state} · 之后有改动</translation>
</message>
<message>
<source>{state} · left out of Run all</source>
<translation>{state} · 不在“全部运行”之列</translation>
</message>
<message>
<source>{state} · no check</source>
<translation>{state} · 无检查点</translation>
</message>
<message>
<source>{state}, assisted</source>
<translation>{state}（人工协助）</translation>
</message>
<message>
<source>{state}, by sight</source>
<translation>{state}（画面识别）</translation>
</message>
<message>
<source>{status}, not judged</source>
<translation>{status}，未判定</translation>
</message>
<message>
<source>{tally}. The Cases view has each result.</source>
<translation>{tally}。各项结果见“用例”页。</translation>
</message>
<message>
<source>{task}, round {n}</source>
<translation>{task}，第 {n} 轮</translation>
</message>
<message>
<source>{text} is not a whole text on the session's last screen.</source>
<translation>{text}不是会话最后一屏上的完整文本。</translation>
</message>
<message>
<source>{text} with id {id}</source>
<translation>{text}（id：{id}）</translation>
</message>
<message>
<source>{title} (not saved)</source>
<translation>{title}（未保存）</translation>
</message>
<message>
<source>{title} was not performed. {objection}</source>
<translation>未执行：{title}。{objection}</translation>
</message>
<message>
<source>{title} was not performed: {risk} {advice}</source>
<translation>未执行：{title}。{risk}{advice}</translation>
</message>
<message>
<source>{tokens:,} tokens</source>
<translation>{tokens:,} Token</translation>
</message>
<message>
<source>{tool} is not a tool here; call mobile_use</source>
<translation>此处没有 {tool} 工具；请调用 mobile_use</translation>
</message>
<message>
<source>{tool} is not a tool that operates the phone</source>
<translation>{tool} 不是操作手机的工具</translation>
</message>
<message>
<source>{trouble} Answer with other steps, with “again”, or with “skip”.</source>
<translation>{trouble}请回答其他步骤、“重试”或“跳过”。</translation>
</message>
<message>
<source>{value} is not a number or a point</source>
<translation>{value} 不是数字或坐标点</translation>
</message>
<message>
<source>{value} stays as the default, and a run can give another value.</source>
<translation>{value} 将保留为默认值，运行时可另行指定。</translation>
</message>
<message>
<source>{verb} is not an action</source>
<translation>{verb} 不是操作</translation>
</message>
<message>
<source>{verb} is not an action; the actions are {verbs}</source>
<translation>{verb} 不是操作；可用的操作有 {verbs}</translation>
</message>
<message>
<source>{verb} needs a status that says success or failure</source>
<translation>{verb} 需要表明成功或失败的 status</translation>
</message>
<message>
<source>{verb} needs an index</source>
<translation>{verb} 需要 index</translation>
</message>
<message>
<source>{verb} takes one point, not two</source>
<translation>{verb} 只接受一个点，而不是两个</translation>
</message>
<message>
<source>{verb} takes {arguments}</source>
<translation>{verb} 的参数应为{arguments}</translation>
</message>
<message>
<source>{where}, the screen could not be read: {reason}.</source>
<translation>{where}，无法读取屏幕：{reason}。</translation>
</message>
<message>
<source>{where}: ${{{name}}} has no value. {advice}</source>
<translation>{where}：${{{name}}} 没有值。{advice}</translation>
</message>
<message>
<source>{where}: {difference}.</source>
<translation>{where}：{difference}。</translation>
</message>
<message>
<source>{word} is not a command</source>
<translation>{word} 不是命令</translation>
</message>
<message>
<source>{word} is not a header key</source>
<translation>{word} 不是文件头的键</translation>
</message>
<message>
<source>{word} is not a key of {owner}</source>
<translation>{word} 不是 {owner} 的键</translation>
</message>
<message>
<source>{word} is not a value</source>
<translation>{word} 不是有效的值</translation>
</message>
<message>
<source>{word} is not an action</source>
<translation>{word} 不是操作</translation>
</message>
<message>
<source>{written} is read as {found}</source>
<translation>{written} 被视为 {found}</translation>
</message>
<message>
<source>“{glob}” in {path} matches no flow.</source>
<translation>{path} 中的“{glob}”没有匹配任何流程。</translation>
</message>
<message>
<source>“{port}” is not a port. A port is a number from 1 to 65535.</source>
<translation>“{port}”不是有效的端口。端口是 1 到 65535 之间的数字。</translation>
</message>
<message>
<source>“{typed}” is not an address. Write it like 192.168.1.20:5555 or [fd00::20]:5555.</source>
<translation>“{typed}”不是有效的地址。请写成 192.168.1.20:5555 或 [fd00::20]:5555 的形式。</translation>
</message>
<message>
<source>… The app wrote faster than its log was read, so lines may be missing here.</source>
<translation>… 应用写日志的速度快于读取速度，此处可能缺少一些行。</translation>
</message>
<message>
<source>…and {count} more. `tapdeck check` lists them.</source>
<translation>……另有 {count} 个。可用 `tapdeck check` 列出。</translation>
</message>
</context>
</TS>
