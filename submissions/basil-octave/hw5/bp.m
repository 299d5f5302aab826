function bp(varargin)
% BP  Backpropagation with momentum.
%   bp -p xor.pat -H 2 [-e epochs] [-l eta] [-m alpha] [-i start.wts] [-o end.wts]

patfile = ''; infile = ''; outfile = '';
nhid = 0; epochs = -1; eta = 0.1; alpha = 0.9;
for k = 1:2:nargin
    value = varargin{k+1};
    switch varargin{k}
        case '-p', patfile = value;
        case '-H', nhid = str2double(value);
        case '-e', epochs = str2double(value);
        case '-l', eta = str2double(value);
        case '-m', alpha = str2double(value);
        case '-i', infile = value;
        case '-o', outfile = value;
        otherwise, error('unknown option %s', varargin{k});
    end
end
if isempty(patfile) || nhid < 1
    error('-p and -H are required');
end

% one pattern per column
raw = slurp(patfile);
npats = raw(1); nin = raw(2); nout = raw(3);
pats = reshape(raw(4:end), nin + nout, npats);
inputs = pats(1:nin, :);
teacher = pats(nin+1:end, :);
denom = sum(sum((teacher - repmat(mean(teacher, 2), 1, npats)) .^ 2));

nunits = nhid + nout;
total = nunits + nhid*nin + nout*nhid;
if isempty(infile)
    w = rand(total, 1) - 0.5;
else
    raw = slurp(infile);
    if numel(raw) ~= total + 3 || ~isequal(raw(1:3)', [nin nhid nout])
        error('%s does not go with these patterns', infile);
    end
    w = raw(4:end);
end
% reshape fills columns and the file has rows, hence the transposes
bias = w(1:nunits);
W1 = reshape(w(nunits + (1:nhid*nin)), nin, nhid)';
W2 = reshape(w(nunits + nhid*nin + 1:end), nhid, nout)';

dW1 = zeros(size(W1)); dW2 = zeros(size(W2)); dbias = zeros(size(bias));
epoch = 0; rmse = Inf;
while epoch < epochs || (epochs < 0 && rmse > 0.002 && epoch < 10000)
    epoch = epoch + 1;
    sse = 0;
    next_rand_index(1, npats);
    p = next_rand_index(0, npats);
    while p >= 0
        x = inputs(:, p+1);
        hid = 1 ./ (1 + exp(-(W1*x + bias(1:nhid))));
        out = 1 ./ (1 + exp(-(W2*hid + bias(nhid+1:end))));
        err = teacher(:, p+1) - out;
        sse = sse + err'*err;

        dout = err .* out .* (1 - out);
        dhid = (W2'*dout) .* hid .* (1 - hid);

        dW2 = eta*dout*hid' + alpha*dW2;
        dW1 = eta*dhid*x' + alpha*dW1;
        dbias = eta*[dhid; dout] + alpha*dbias;
        W2 = W2 + dW2;
        W1 = W1 + dW1;
        bias = bias + dbias;
        p = next_rand_index(0, npats);
    end
    rmse = sse / denom;
    fprintf('epoch %d : RMSE = %g\n', epoch, rmse);
end

if ~isempty(outfile)
    fid = fopen(outfile, 'w');
    fprintf(fid, '%d %d %d\n', nin, nhid, nout);
    putrows(fid, bias');
    putrows(fid, W1);
    putrows(fid, W2);
    fclose(fid);
end
end

function numbers = slurp(name)
fid = fopen(name, 'r');
if fid < 0
    error('cannot open %s', name);
end
numbers = fscanf(fid, '%f');
fclose(fid);
end

function putrows(fid, M)
for r = 1:size(M, 1)
    fprintf(fid, '%s\n', strtrim(sprintf('%g ', M(r, :))));
end
end
