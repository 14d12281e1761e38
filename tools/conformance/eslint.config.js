import tseslint from "typescript-eslint";

export default tseslint.config({ ignores: ["src/example/generated.ts"] }, tseslint.configs.strictTypeChecked, {
  languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true, allowBoolean: true }] },
});
