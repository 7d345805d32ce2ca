reasons:
  imported_id_taken:
    program: "{{.ID}} is another stay, with another hotel, room or dates; give this one a new ID, or change that reservation"
