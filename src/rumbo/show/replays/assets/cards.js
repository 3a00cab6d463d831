// The text in a node of a tree. A card has some of these fields, which script.py describes.

const SANS = "system-ui, sans-serif";
const CARD_FONTS = {
  heading: { size: 12, weight: "normal" },
  role: { size: 10, weight: "bold" },
  order: { size: 12, weight: "bold" },
  state: { size: 15, weight: "bold" },
  mark: { size: 12, weight: "bold" },
  figures: { size: 12, weight: "normal" },
  value: { size: 15, weight: "bold" },
  why: { size: 10, weight: "normal" },
};
const BOARD_FONT = { size: 12, weight: "normal", family: '"DejaVu Sans Mono", Menlo, Consolas, monospace' };
const LONGEST_WORDS = 48;
const [WORD_GAP, CARD_MARGIN] = [5, 7];
const ruler = document.createElement("canvas").getContext("2d");

function isBoard(text) {
  return text.includes("\n");
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function clipped(text) {
  const letters = [...text];
  return letters.length > LONGEST_WORDS ? `${letters.slice(0, LONGEST_WORDS - 1).join("")}…` : text;
}

function measured(field, text, { size, weight, family = SANS }) {
  const font = `${weight} ${size}px ${family}`;
  ruler.font = font;
  return { field, text, font, size, width: ruler.measureText(text).width };
}

class CardText {
  // Each row has its pieces of text, its width and its height.
  rows = [];

  constructor(card) {
    this.addRow(card, "heading");
    this.addRow(card, "role");
    if (isBoard(card.state ?? "")) {
      this.addRow(card, "order", "mark");
      this.addBoard(card.state);
    } else {
      this.addRow(card, "order", "state", "mark");
    }
    for (const field of ["figures", "value", "why"]) this.addRow(card, field);
    this.width = Math.max(14, ...this.rows.map((row) => row.width)) + 2 * CARD_MARGIN;
    this.height = this.rows.reduce((sum, row) => sum + row.height, CARD_MARGIN);
  }

  addRow(card, ...fields) {
    const pieces = fields.filter((field) => card[field]).map((f) => measured(f, clipped(card[f]), CARD_FONTS[f]));
    if (!pieces.length) return;
    const width = pieces.reduce((sum, piece) => sum + piece.width + WORD_GAP, -WORD_GAP);
    this.rows.push({ pieces, width, height: 1.25 * Math.max(...pieces.map((piece) => piece.size)) });
  }

  // The lines of a board all begin at the same place, so that its columns stay straight.
  addBoard(board) {
    const lines = board.split("\n").map((line) => measured("state", line, BOARD_FONT));
    const width = Math.max(...lines.map((line) => line.width));
    this.rows.push(...lines.map((line) => ({ pieces: [line], width, height: 1.15 * line.size })));
  }

  // The elements that write the card around a centre.
  drawn(centreX, centreY) {
    const elements = [];
    let top = centreY - (this.height - CARD_MARGIN) / 2;
    for (const { pieces, width, height } of this.rows) {
      let x = centreX - width / 2;
      for (const piece of pieces) {
        elements.push(shape("text", { x, y: top + 0.78 * height, class: piece.field }, piece.text));
        elements.at(-1).style.font = piece.font;
        x += piece.width + WORD_GAP;
      }
      top += height;
    }
    return elements;
  }
}
