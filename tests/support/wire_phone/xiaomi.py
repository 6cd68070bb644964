"""The harmless stack trace that Java programs print on Xiaomi phones."""

PATH = "/data/system/theme_config/theme_compatibility.xml"
TRACE = f"""\
java.io.FileNotFoundException: {PATH}: open failed: ENOENT (No such file or directory)
\tat libcore.io.IoBridge.open(IoBridge.java:574)
\tat java.io.FileInputStream.<init>(FileInputStream.java:160)
\tat miui.content.res.ThemeCompatibilityLoader.getVersion(ThemeCompatibilityLoader.java:108)
\tat miui.content.res.ThemeCompatibility.<clinit>(ThemeCompatibility.java:31)
Caused by: android.system.ErrnoException: open failed: ENOENT (No such file or directory)
\tat libcore.io.Linux.open(Native Method)
\t... 4 more"""


def grumble(process):
    """Print the trace if the phone has the habit, and return an exit status to match."""
    return process.fail(TRACE) if process.phone.habits.xiaomi_noise else 0
