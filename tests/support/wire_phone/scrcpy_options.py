"""Parses the scrcpy server's arguments, after upstream's Options.java."""

COMMON = """
    angle audio audio_bit_rate audio_codec audio_codec_options audio_dup audio_encoder audio_source camera_ar
    camera_facing camera_fps camera_high_speed camera_id camera_size capture_orientation cleanup
    clipboard_autosync control crop display_id display_ime_policy downsize_on_error list_apps
    list_camera_sizes list_cameras list_displays list_encoders log_level max_fps max_size new_display
    power_off_on_close power_on raw_stream scid screen_off_timeout send_device_meta send_dummy_byte
    send_frame_meta show_touches stay_awake tunnel_forward vd_destroy_content vd_system_decorations video
    video_bit_rate video_codec video_codec_options video_encoder video_source
"""
ONLY_3 = "send_codec_meta"
ONLY_4 = """
    camera_torch camera_zoom flex_display ignore_video_encoder_constraints keep_active min_size_alignment
    send_stream_meta
"""
ON_BY_DEFAULT = {"video", "audio", "control", "cleanup", "clipboard_autosync"}
LOG_LEVELS = ("VERBOSE", "DEBUG", "INFO", "WARN", "ERROR")


class Options:
    """Raises ValueError with upstream's words for arguments that would stop the real server."""

    def __init__(self, version, args):
        if not args:
            raise ValueError("Missing client version")
        if args[0] != version:
            raise ValueError(f"The server version ({version}) does not match the client ({args[0]})")
        for arg in args[1:]:
            if "=" not in arg:
                raise ValueError(f'Invalid key=value pair: "{arg}"')
        self.modern = int(version.partition(".")[0]) >= 4
        self.given = dict(arg.split("=", 1) for arg in args[1:])
        known = (COMMON + (ONLY_4 if self.modern else ONLY_3)).split()
        self.unknown = [key for key in self.given if key not in known]
        scid = self._integer("scid", "-1", 16)
        self.socket = "localabstract:scrcpy" + ("" if scid == -1 else f"_{scid:08x}")
        self.max_size = self._integer("max_size", "0")
        self.max_fps = float(self.given.get("max_fps", 0))
        self.alignment = self._integer("min_size_alignment", "1")
        self.stream_meta = self.on("send_stream_meta" if self.modern else "send_codec_meta")
        self.log_level = self.given.get("log_level", "debug").upper()
        if self.log_level not in LOG_LEVELS:
            raise ValueError(f"No enum constant com.genymobile.scrcpy.util.Ln.Level.{self.log_level}")
        if (codec := self.given.get("video_codec", "h264")) != "h264":
            raise ValueError(f"Video codec {codec} not supported")

    def on(self, key):
        if key in self.given:
            return self.given[key].lower() == "true"
        return not self.on("raw_stream") if key.startswith("send_") else key in ON_BY_DEFAULT

    def _integer(self, key, default, base=10):
        text = self.given.get(key, default)
        try:
            if (number := int(text, base)) < 2**31:
                return number
        except ValueError:
            pass
        raise ValueError(f'For input string: "{text}"')
