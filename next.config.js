export default {
  output: 'export',
  // `npm run lint` checks the types of the whole project.
  typescript: { ignoreBuildErrors: true },
};
