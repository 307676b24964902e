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
  { files: ["web/site/*.js", "headless/internal/*/page/*.js"], languageOptions: { sourceType: "script" } },
];
