import { checkOptionNames } from '@reins/core';
import { expect, test } from 'vitest';

test('options that are misspelt, or are no object, are refused by name', () => {
  const check = (options) => () => checkOptionNames('openShop', options, ['root', 'home']);
  expect(check({ root: '/shop', home: undefined })).not.toThrow();
  expect(check({ rot: '/shop' })).toThrow('openShop has no option rot. It takes { root, home }.');
  expect(check('/shop')).toThrow('openShop needs an object.');
});
