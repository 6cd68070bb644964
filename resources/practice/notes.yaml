package: dev.tapdeck.notes
name: Notes
icon: note
tile: "#e8961e"
colors:
  light: {accent: "#a85c00", tint: "#fcebcf", background: "#faf7f1", line: "#e8e2d6"}
  dark: {accent: "#f5b955", tint: "#3f321b"}
lists: [notes]

screens:
  list:
    title: Notes
    body:
      - each: notes
        show: {row: "{text}", id: note, icon: note, lines: 2, tap: [{go: editor}], hold: [{go: confirm}]}
        empty:
          - {gap: 440}
          - {picture: note}
          - {gap: 8}
          - {text: Nothing written yet, id: empty, size: 54, bold: true, align: center}
          - {text: What you write is kept here., color: muted, align: center}
    footer:
      - {button: New note, id: new_note, tap: [{go: editor}]}

  editor:
    title: Write
    body:
      - {field: Note, id: text, lines: 12, focus: true}
    footer:
      - {button: Delete, id: delete, when: id, outline: true, color: danger, tap: [{go: confirm}]}
      - {button: Save, id: save, tap: [{save: notes, unless: {text: ""}}, {back: 1}]}

  confirm:
    dialog: true
    title: Delete this note?
    body:
      - {text: This cannot be undone., id: message, color: muted}
    footer:
      - {button: Cancel, id: cancel, outline: true, color: ink, tap: [{back: 1}]}
      - {button: Delete, id: confirm_delete, color: danger, tap: [{remove: notes, restart: true}]}
