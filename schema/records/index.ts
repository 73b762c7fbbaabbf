import './business-rule.js';
import './entity.js';
import './record.js';
import './rule-execution.js';
