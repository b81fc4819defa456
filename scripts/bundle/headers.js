// The SDK makes `Headers` for each request, and the first use of Node's own loads all of its `fetch`.
export { Headers } from 'headers-polyfill';
