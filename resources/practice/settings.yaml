package: dev.tapdeck.settings
name: Settings
icon: sliders
tile: "#4a6fdc"
vars: {wifi: "on", bluetooth: "", dark_theme: ""}

screens:
  main:
    title: Settings
    body:
      - {switch: Wi-Fi, id: wifi, icon: wifi}
      - {switch: Bluetooth, id: bluetooth, icon: bluetooth}
      - {switch: Dark theme, id: dark_theme, icon: moon}
      - {row: About phone, id: about_phone, icon: info, trailing: next, tap: [{go: about}]}

  about:
    title: About phone
    body:
      - {gap: 80}
      - {picture: phone}
      - {gap: 8}
      - {text: This phone is simulated, id: notice, size: 54, bold: true, align: center}
      - {text: It runs inside Tapdeck. Its apps reach no network and spend no money., lines: 2, color: muted, align: center}
      - {gap: 40}
      - {row: Model, id: model, detail: Practice phone}
      - {row: Screen, id: screen, detail: 1080 × 2400}
