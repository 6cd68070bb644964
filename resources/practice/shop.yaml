package: dev.tapdeck.shop
name: Shop
icon: bag
tile: "#23865f"
colors:
  light: {accent: "#1e6b4e", tint: "#dcefe5"}
  dark: {accent: "#6fd0a4", tint: "#1e3a2f"}
vars: {signed_in: "", paid: ""}
lists: [cart]
sums:
  total: {of: cart, multiply: [price, count], decimals: 2}
  items: {of: cart, multiply: [count]}
links:
  - {link: "shop://home"}
  - {link: "shop://cart", steps: [{when: signed_in, go: basket}]}
  - {link: "shop://product/{id}", each: products, steps: [{when: signed_in, go: details}]}

screens:
  login:
    unless: signed_in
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
      - {button: Sign in, id: sign_in, tap: *sign_in}
      - {text: Wrong username or password., id: error, when: failed, color: danger, align: center}

  catalogue:
    title: Shop
    actions:
      - {icon: cart, label: Cart, id: cart, badge: "{items}", tap: [{go: basket}]}
    header:
      - {field: Search, id: search, icon: search}
    body:
      - each: products
        find: "{search}"
        among: "{name} {kind}"
        show: {row: "{name}", id: product, detail: "{kind}", value: "${price}", icon: "{icon}", tile: "{tile}", tap: [{go: details}]}
        empty:
          - {gap: 300}
          - {picture: search}
          - {gap: 8}
          - {text: No products found, id: empty, size: 54, bold: true, align: center}
          - {text: Try fewer words., color: muted, align: center}

  details:
    title: Product
    body:
      - {picture: "{icon}", tile: "{tile}", width: 992, height: 800}
      - {gap: 8}
      - {text: "{name}", id: name, size: 68, bold: true}
      - {text: "{kind}", id: kind, color: muted}
      - {text: "${price}", id: price, size: 60, bold: true, color: accent}
      - {gap: 8}
      - {text: "In stock. Packed on the day you order, and delivered free within three days.", id: delivery, lines: 2, color: muted}
    footer:
      - {button: Add to cart, id: add_to_cart, tap: [{add: cart, back: 1, go: basket, toast: Added to cart}]}

  basket:
    title: Cart
    body:
      - each: cart
        show: {row: "{name}", id: line, detail: "{count} × ${price}", icon: "{icon}", tile: "{tile}", trailing: trash, tap: [{go: confirm}]}
        empty:
          - {gap: 440}
          - {picture: cart}
          - {gap: 8}
          - {text: Your cart is empty, id: empty, size: 54, bold: true, align: center}
    footer:
      - {text: Total, id: total, value: "${total}", size: 52}
      - {gap: 8}
      - {button: Keep shopping, id: keep_shopping, outline: true, tap: [{restart: true}]}
      - {button: "Pay ${total}", id: pay, when: cart, tap: [{set: {paid: "{total}"}, clear: cart, restart: true, go: placed}]}

  confirm:
    dialog: true
    title: Take this out?
    body:
      - {text: "{count} × {name}", id: message, color: muted}
    footer:
      - {button: Cancel, id: cancel, outline: true, color: ink, tap: [{back: 1}]}
      - {button: Remove, id: remove, color: danger, tap: [{remove: cart, back: 1}]}

  placed:
    body:
      - {gap: 440}
      - {picture: check}
      - {gap: 8}
      - {text: Order placed, id: title, size: 72, bold: true, align: center}
      - {text: "You paid ${paid} in pretend money.", id: receipt, color: muted, align: center}
    footer:
      - {button: Keep shopping, id: keep_shopping, tap: [{restart: true}]}

tables:
  products:
    - {id: earl_grey, name: Earl Grey, kind: Black tea, price: "6.20", icon: leaf, tile: "#c9c3ee"}
    - {id: sencha, name: Sencha 100 g, kind: Green tea, price: "7.40", icon: leaf, tile: "#a9d6a3"}
    - {id: house_espresso, name: House espresso, kind: Coffee beans, price: "11.50", icon: bean, tile: "#dfc0a6"}
    - {id: matcha, name: Matcha, kind: Green tea, price: "14.00", icon: leaf, tile: "#c6e08f"}
    - {id: chamomile, name: Chamomile, kind: Herbal infusion, price: "4.80", icon: leaf, tile: "#f7e29b"}
    - {id: wildflower_honey, name: Wildflower honey, kind: Pantry, price: "8.90", icon: jar, tile: "#f9cf8b"}
    - {id: shortbread, name: Shortbread, kind: Biscuits, price: "3.60", icon: biscuit, tile: "#f5cdc2"}
    - {id: rooibos, name: Rooibos, kind: Herbal infusion, price: "5.30", icon: leaf, tile: "#f2b5a3"}
    - {id: assam, name: Assam, kind: Black tea, price: "5.90", icon: leaf, tile: "#e6bfa0"}
    - {id: darjeeling, name: Darjeeling, kind: Black tea, price: "9.80", icon: leaf, tile: "#f0d5a0"}
    - {id: ceylon, name: Ceylon, kind: Black tea, price: "6.40", icon: leaf, tile: "#efc2b0"}
    - {id: lapsang_souchong, name: Lapsang souchong, kind: Black tea, price: "8.20", icon: leaf, tile: "#cdc7c0"}
    - {id: masala_chai, name: Masala chai, kind: Black tea, price: "6.90", icon: leaf, tile: "#f0bf94"}
    - {id: tieguanyin, name: Tieguanyin, kind: Oolong tea, price: "13.20", icon: leaf, tile: "#b5dcc4"}
    - {id: da_hong_pao, name: Da Hong Pao, kind: Oolong tea, price: "18.60", icon: leaf, tile: "#e3b3ab"}
    - {id: silver_needle, name: Silver needle, kind: White tea, price: "16.50", icon: leaf, tile: "#d5e2e6"}
    - {id: aged_puerh, name: Aged pu-erh, kind: Dark tea, price: "21.00", icon: leaf, tile: "#d2b8a8"}
    - {id: peppermint, name: Peppermint, kind: Herbal infusion, price: "4.50", icon: leaf, tile: "#a8e2d2"}
    - {id: hibiscus, name: Hibiscus, kind: Herbal infusion, price: "4.90", icon: leaf, tile: "#f3b1c6"}
    - {id: lemon_and_ginger, name: Lemon and ginger, kind: Herbal infusion, price: "5.10", icon: leaf, tile: "#f4e9a0"}
    - {id: ethiopia_guji, name: Ethiopia Guji, kind: Coffee beans, price: "15.40", icon: bean, tile: "#e8c3b8"}
    - {id: colombia_huila, name: Colombia Huila, kind: Coffee beans, price: "13.80", icon: bean, tile: "#e5cba0"}
    - {id: kenya_nyeri, name: Kenya Nyeri, kind: Coffee beans, price: "16.20", icon: bean, tile: "#e2b6c2"}
    - {id: evening_decaf, name: Evening decaf, kind: Coffee beans, price: "10.90", icon: bean, tile: "#bfc8ec"}
    - {id: orange_marmalade, name: Orange marmalade, kind: Pantry, price: "5.60", icon: jar, tile: "#fbc596"}
    - {id: raspberry_jam, name: Raspberry jam, kind: Pantry, price: "5.40", icon: jar, tile: "#f2b0bb"}
    - {id: maple_syrup, name: Maple syrup, kind: Pantry, price: "9.50", icon: jar, tile: "#ebc391"}
    - {id: cane_sugar, name: Cane sugar, kind: Pantry, price: "2.80", icon: jar, tile: "#e8dcc4"}
    - {id: almond_biscotti, name: Almond biscotti, kind: Biscuits, price: "4.70", icon: biscuit, tile: "#edd6b3"}
    - {id: oat_cookies, name: Oat cookies, kind: Biscuits, price: "3.90", icon: biscuit, tile: "#e3cfa6"}
    - {id: ginger_snaps, name: Ginger snaps, kind: Biscuits, price: "3.40", icon: biscuit, tile: "#f1c19c"}
    - {id: sesame_crackers, name: Sesame crackers, kind: Biscuits, price: "3.20", icon: biscuit, tile: "#e9e0b8"}
    - {id: glass_cup, name: Glass cup, kind: Tableware, price: "8.00", icon: mug, tile: "#bfe0ef"}
    - {id: porcelain_cup, name: Porcelain cup, kind: Tableware, price: "15.00", icon: mug, tile: "#d3d9f2"}
    - {id: stoneware_mug, name: Stoneware mug, kind: Tableware, price: "12.00", icon: mug, tile: "#f0c9a0"}
    - {id: enamel_beaker, name: Enamel beaker, kind: Tableware, price: "9.20", icon: mug, tile: "#aed0ee"}
    - {id: travel_tumbler, name: Travel tumbler, kind: Tableware, price: "22.50", icon: mug, tile: "#b7d9d0"}
    - {id: tin_caddy, name: Tin caddy, kind: Storage, price: "7.80", icon: jar, tile: "#ccd3dc"}
    - {id: bamboo_canister, name: Bamboo canister, kind: Storage, price: "10.40", icon: jar, tile: "#d6dfa9"}
    - {id: ceramic_crock, name: Ceramic crock, kind: Storage, price: "17.30", icon: jar, tile: "#dcc6e6"}
