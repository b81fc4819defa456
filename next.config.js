export default {
  output: 'export',
  // `npm run lint` checks the types. Next rewrites any tsconfig that extends no other, so it is given one that does.
  typescript: { ignoreBuildErrors: true, tsconfigPath: 'app/tsconfig.json' },
};
