import { testIntegrationFolder } from '../../../features/integrations/testing/folder-tests.js';

export async function testIntegration(folder: string): Promise<void> {
  const checks = await testIntegrationFolder(folder);
  for (const [index, { level, title, faults }] of checks.entries()) {
    if (level !== checks[index - 1]?.level) console.log(level);
    const mark = faults === null ? 'skip' : faults.length > 0 ? 'FAIL' : 'pass';
    console.log(`  ${mark}  ${title}`);
    for (const fault of faults ?? []) console.log(fault.replace(/^/gm, '          '));
  }
  const failed = checks.filter(({ faults }) => faults?.length).length;
  const skipped = checks.filter(({ faults }) => !faults).length;
  console.log(`\n${checks.length - failed - skipped} passed, ${failed} failed, ${skipped} skipped.`);
  process.exitCode = failed > 0 ? 1 : 0;
}
