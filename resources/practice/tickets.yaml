# This app draws itself and has no UI tree, as games and many mini programs do. Tapdeck reads its picture.
package: dev.tapdeck.tickets
name: Tickets
icon: note
tile: "#7a4fc9"
canvas: true
colors:
  light: {accent: "#6236b0", tint: "#e9e0fa"}
  dark: {accent: "#c3a8f5", tint: "#322748"}
vars: {booked: "", aisle: ""}

screens:
  films:
    title: Tonight
    header:
      - {field: Find a film, id: search, icon: search}
    body:
      - each: films
        find: "{search}"
        among: "{name}"
        show: {row: "{name}", id: film, detail: "Hall {hall}", value: "${price}", icon: moon, tile: tint, tap: [{go: film}]}
        empty:
          - {gap: 300}
          - {text: No films found, size: 54, bold: true, align: center}

  film:
    title: Film
    body:
      - {gap: 60}
      - {text: "{name}", size: 68, bold: true}
      - {text: "Hall {hall}", color: muted}
      - {text: "${price}", size: 60, bold: true, color: accent}
      - {gap: 40}
      - {switch: Aisle seat, id: aisle}
    footer:
      - {button: Choose this film, id: choose, tap: [{go: confirm}]}

  confirm:
    dialog: true
    title: Buy one ticket?
    body:
      - {text: "{name}, for ${price} in pretend money.", color: muted, lines: 2}
    footer:
      - {button: Cancel, id: cancel, outline: true, color: ink, tap: [{back: 1}]}
      - {button: "Yes", id: agree, tap: [{set: {booked: "{name}"}, restart: true, go: done}]}

  done:
    body:
      - {gap: 440}
      - {picture: check}
      - {gap: 8}
      - {text: Enjoy the film, size: 72, bold: true, align: center}
      - {text: "{booked}", color: muted, align: center}
    footer:
      - {button: All films, id: again, tap: [{restart: true}]}

tables:
  films:
    - {id: harbour, name: The Quiet Harbour, hall: "1", price: "9.50"}
    - {id: kites, name: Paper Kites, hall: "2", price: "8.00"}
    - {id: orbit, name: Low Orbit, hall: "3", price: "12.00"}
    - {id: orbit_2, name: Low Orbit 2, hall: "4", price: "12.50"}
    - {id: winter, name: A Winter Journey, hall: "5", price: "9.50"}
    - {id: lantern, name: Lantern Street, hall: "6", price: "7.00"}
    - {id: salt, name: Salt and Honey, hall: "7", price: "8.50"}
    - {id: north, name: Night Train North, hall: "8", price: "10.00"}
    - {id: garden, name: The Glass Garden, hall: "9", price: "9.00"}
    - {id: river, name: Seven Rivers, hall: "10", price: "11.00"}
    - {id: fox, name: The Last Fox, hall: "11", price: "6.50"}
