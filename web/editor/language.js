// Colours and indents WGSL with its template actions, and JSON. Their tokens are alike enough for one scanner.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const KEYWORDS = /^(alias|break|case|const|const_assert|continue|continuing|default|else|enable|false|fn|for|if|let|loop|null|override|requires|return|struct|switch|true|var|while)\b/;
const TYPES = /^(array|atomic|bool|f16|f32|i32|ptr|u32|(vec[234]|mat[234]x[234])[fhiu]?)\b/;

/** @type {[RegExp, string | null][]} The first that matches names the token. */
const TOKENS = [
  [/^\/\/.*/, "comment"],
  [/^\{\{.*?\}\}/, "meta"],
  [/^"(\\.|[^"\\])*"?/, "string"],
  [/^[@#]\w+/, "attributeName"],
  [/^\.?\d([eEpP][+-]|[\w.])*/, "number"],
  [KEYWORDS, "keyword"],
  [TYPES, "typeName"],
  [/^\w+/, null],
];

/** @typedef {{brackets: number, comments: number}} Depth How many of each are open. WGSL's comments nest. */

/** @type {import("@codemirror/language").StreamParser<Depth>} */
const scanner = {
  startState: () => ({ brackets: 0, comments: 0 }),
  token(stream, depth) {
    if (stream.match("/*")) {
      depth.comments++;
      return "comment";
    }
    if (depth.comments > 0) {
      if (stream.match("*/")) depth.comments--;
      else stream.next();
      return "comment";
    }
    for (const [pattern, name] of TOKENS) {
      if (stream.match(pattern)) return name;
    }
    const character = stream.next() ?? "";
    if ("{[".includes(character)) depth.brackets++;
    if ("}]".includes(character)) depth.brackets--;
    return null;
  },
  indent: (depth, textAfter, context) => context.unit * Math.max(depth.brackets - (/^[}\]]/.test(textAfter) ? 1 : 0), 0),
  languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*[}\]]$/ },
};

// The classes are those that the results give WGSL.
const colours = HighlightStyle.define([
  { tag: tags.comment, class: "c" },
  { tag: tags.keyword, class: "k" },
  { tag: tags.attributeName, class: "a" },
  { tag: tags.number, class: "n" },
  { tag: tags.string, class: "s" },
  { tag: tags.typeName, class: "t" },
  { tag: tags.meta, class: "m" },
]);

export const language = [StreamLanguage.define(scanner), syntaxHighlighting(colours)];
