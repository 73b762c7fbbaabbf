import { createRoot } from 'react-dom/client';
import { App } from './shell/app.js';
import '@xyflow/react/dist/style.css';
import './styles/base.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/content.css';
import './styles/chat.css';
import './styles/inbox.css';
import './styles/records.css';
import './styles/bookings.css';
import './styles/imports.css';
import './styles/flow.css';
import './styles/charts.css';

createRoot(document.body.appendChild(document.createElement('div'))).render(<App />);
