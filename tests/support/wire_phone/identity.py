"""What the phone says it is."""

MODEL = "Wire Phone"
RELEASE = "14"
PROPERTIES = {
    "ro.product.name": "wire",
    "ro.product.device": "wire",
    "ro.product.model": MODEL,
    "ro.product.brand": "tapdeck",
    "ro.product.manufacturer": "Tapdeck",
    "ro.build.version.sdk": "34",
    "ro.build.version.release": RELEASE,
    "sys.boot_completed": "1",
}
OLD_PROPERTIES = PROPERTIES | {"ro.build.version.sdk": "24", "ro.build.version.release": "7.0"}
SYSTEM_UI = "com.android.systemui"
KEYBOARD = "com.google.android.inputmethod.latin"
INPUT_METHOD = f"{KEYBOARD}/com.android.inputmethod.latin.LatinIME"


def launcher_activity(package):
    return f"{package}.MainActivity"
