import './business-rule.js';
import './entity.js';
import './entity-preview.js';
import './record.js';
import './rule-execution.js';
