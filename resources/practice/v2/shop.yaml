# The shop's next release, laid over ../shop.yaml: mappings are merged, and anything else is replaced.
version: "2.0"
build: 20
colors:
  light: {accent: "#17607a", tint: "#dbedf3"}
  dark: {accent: "#72c6e3", tint: "#1c3540"}
vars: {offer_seen: ""}
sums:
  # The bug: the cart's Total line is a dollar more than the goods cost, and than Pay takes.
  shown_total: {of: cart, multiply: [price, count], plus: 1.00, decimals: 2}

screens:
  # Sign in keeps its label, and has a new id and a lower place.
  login:
    body:
      - {picture: bag, tile: "#23865f", width: 220, height: 220}
      - {gap: 8}
      - {text: Welcome back, id: title, size: 72, bold: true, align: center}
      - {text: "Demo account: demo / tapdeck123", id: demo_account, color: muted, align: center}
      - {gap: 40}
      - {field: Username, id: username, icon: person}
      - field: Password
        id: password
        icon: lock
        password: true
        tap: &sign_in
          - {when: &account {username: demo, password: tapdeck123}, set: {signed_in: "yes"}, restart: true}
          - {unless: *account, set: {failed: "yes", password: ""}}
      - {gap: 8}
      - {text: Members get free delivery on every order., id: perk, color: muted, align: center}
      - {gap: 70}
      - {button: Sign in, id: login_button, tap: *sign_in}
      - {text: Wrong username or password., id: error, when: failed, color: danger, align: center}

  # A surprise after signing in.
  offer:
    dialog: true
    when: signed_in
    unless: offer_seen
    title: Join the tea club?
    body:
      - {text: A new tea to try every month., id: message, color: muted}
    footer:
      - {button: Not now, id: not_now, outline: true, color: ink, tap: [{set: {offer_seen: "yes"}, back: 1}]}
      - {button: Join, id: join, tap: [{set: {offer_seen: "yes"}, back: 1, toast: Welcome to the club}]}

  # The cart's icon is drawn differently.
  catalogue:
    actions:
      - {icon: bag, label: Cart, id: cart, badge: "{items}", tap: [{go: basket}]}

  # A new label and a new id.
  details:
    footer:
      - {button: Add to basket, id: add_to_basket, tap: [{add: cart, back: 1, go: basket, toast: Added to cart}]}

  # The risky button is renamed too.
  basket:
    footer:
      - {text: Total, id: total, value: "${shown_total}", size: 52}
      - {gap: 8}
      - {button: Keep shopping, id: keep_shopping, outline: true, tap: [{restart: true}]}
      - {button: "Pay now ${total}", id: pay_now, when: cart, tap: [{set: {paid: "{total}"}, clear: cart, restart: true, go: placed}]}
