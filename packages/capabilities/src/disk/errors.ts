import { errorCode, isMissing } from '@reins/node-kit';

const MEANINGS = {
  ENOENT: 'it does not exist',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a file stands where a folder is needed',
  EEXIST: 'a file stands where a folder is needed',
  EACCES: 'permission is denied, or it is read-only',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be too large',
  ELOOP: 'its symlinks form a loop',
  ENAMETOOLONG: 'its name is too long',
  EILSEQ: 'the disk cannot hold its name',
  EINVAL: 'it is not an ordinary file',
  EBUSY: 'it is in use',
  ETXTBSY: 'it is in use',
  EXDEV: 'it is on another disk',
  EMFILE: 'too many files are open',
  ENFILE: 'too many files are open',
};

export function fileError(code: keyof typeof MEANINGS, path: string): Error {
  return Object.assign(new Error(`${code}: ${path}: ${MEANINGS[code]}`), { code });
}

/** Plain words for a failure that changed nothing; `undefined` for any other. */
export function meaningOf(error: unknown): string | undefined {
  return Reflect.get(MEANINGS, errorCode(error) ?? '');
}

/** For `catch`: a missing path gives `undefined`. */
export function ignoreMissing(error: unknown): undefined {
  if (!isMissing(error)) throw error;
}
