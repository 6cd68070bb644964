package: dev.tapdeck.launcher
name: Launcher
colors:
  light: {background: "#c9dcff", background_bottom: "#fbe3d6", muted: "#46506a"}
  dark: {background: "#16203f", background_bottom: "#38243a", muted: "#b4bbd0"}

screens:
  home:
    body:
      - {gap: 60}
      - {text: "9:41", id: clock, size: 220, align: center}
      - {text: Practice phone, id: name, size: 52, bold: true, align: center}
      - {text: "Nothing here is real, so try anything.", id: caption, color: muted, align: center}
      - {gap: 160}
      - each: apps
        columns: 3
        show: {shortcut: "{name}", id: icon, icon: "{icon}", tile: "{tile}", tap: [{launch: "{id}"}]}

  # The Recents key opens this screen.
  recents:
    title: Apps
    body:
      - each: apps
        show: {row: "{name}", id: app, icon: "{icon}", tile: "{tile}", trailing: next, tap: [{launch: "{id}"}]}
