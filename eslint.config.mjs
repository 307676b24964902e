import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bin", "dist", "**/built", "**/testdata"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.worker } },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-undef": "off", // tsc finds these, and knows what one script declares for another
    },
  },
  { files: ["web/site/*.js"], languageOptions: { sourceType: "script" } },
  // These are joined into one script, so a name at the top of one may be for another.
  { files: ["headless/internal/export/page/*.js"], rules: { "no-unused-vars": "off", "no-redeclare": "off", "prefer-const": "off" } },
];
