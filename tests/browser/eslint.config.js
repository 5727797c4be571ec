import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/vendor/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/worker.js"], languageOptions: { globals: globals.worker } },
  { files: ["tests/**", "measure/**"], languageOptions: { globals: globals.node } },
];
