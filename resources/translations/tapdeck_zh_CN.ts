<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
<context>
<name>Tapdeck</name>
<message>
<source>A case's steps</source>
<translation type="unfinished" />
</message>
<message>
<source>Anywhere</source>
<translation type="unfinished" />
</message>
<message>
<source>Approve, or take the next step</source>
<translation type="unfinished" />
</message>
<message>
<source>Choose the dialect that suits the model you name.</source>
<translation type="unfinished" />
</message>
<message>
<source>Close</source>
<translation type="unfinished" />
</message>
<message>
<source>For Qwen2.5-VL, change the dialect: it answers in pixels.</source>
<translation type="unfinished" />
</message>
<message>
<source>It needs no key. Its context size cannot be set per request, so raise it on the server.</source>
<translation type="unfinished" />
</message>
<message>
<source>It shrinks large pictures, and its newest models refuse a temperature.</source>
<translation type="unfinished" />
</message>
<message>
<source>It takes any model name. Qwen models aim better with --image-min-tokens 1024.</source>
<translation type="unfinished" />
</message>
<message>
<source>It writes bare points with y first, so keep the json dialect, which names x and y.</source>
<translation type="unfinished" />
</message>
<message>
<source>Its model names carry a date. This model only acts, so subgoals are off.</source>
<translation type="unfinished" />
</message>
<message>
<source>Its reasoning models refuse max_tokens and any temperature, and reasoning counts against the limit.</source>
<translation type="unfinished" />
</message>
<message>
<source>Keyboard shortcuts</source>
<translation type="unfinished" />
</message>
<message>
<source>Move between controls; Space presses one</source>
<translation type="unfinished" />
</message>
<message>
<source>Move the keyboard to the phone, and back</source>
<translation type="unfinished" />
</message>
<message>
<source>Move the step</source>
<translation type="unfinished" />
</message>
<message>
<source>Operate, Cases, Sessions</source>
<translation type="unfinished" />
</message>
<message>
<source>Paste into the phone</source>
<translation type="unfinished" />
</message>
<message>
<source>Press the phone's Back key</source>
<translation type="unfinished" />
</message>
<message>
<source>Reject</source>
<translation type="unfinished" />
</message>
<message>
<source>Remove the chosen steps</source>
<translation type="unfinished" />
</message>
<message>
<source>Save</source>
<translation type="unfinished" />
</message>
<message>
<source>Start it with --limit-mm-per-prompt high enough for the dialect's earlier pictures: up to 5.</source>
<translation type="unfinished" />
</message>
<message>
<source>Stop the run</source>
<translation type="unfinished" />
</message>
<message>
<source>Switch auto-run on or off</source>
<translation type="unfinished" />
</message>
<message>
<source>Take over, or hand back</source>
<translation type="unfinished" />
</message>
<message>
<source>Tapdeck met an unexpected error ({kind}), and could not write its log file.</source>
<translation type="unfinished" />
</message>
<message>
<source>Tapdeck met an unexpected error ({kind}). Nothing is lost. The details are in {path}</source>
<translation type="unfinished" />
</message>
<message>
<source>The phone</source>
<translation type="unfinished" />
</message>
<message>
<source>The proposal</source>
<translation type="unfinished" />
</message>
<message>
<source>This list</source>
<translation type="unfinished" />
</message>
<message>
<source>This model only acts, so subgoals are off.</source>
<translation type="unfinished" />
</message>
<message>
<source>Undo</source>
<translation type="unfinished" />
</message>
<message>
<source>Undo the edit</source>
<translation type="unfinished" />
</message>
<message>
<source>a change to an account</source>
<translation type="unfinished" />
</message>
<message>
<source>a payment</source>
<translation type="unfinished" />
</message>
<message>
<source>deleting something</source>
<translation type="unfinished" />
</message>
<message>
<source>sending something</source>
<translation type="unfinished" />
</message>
</context>
</TS>
